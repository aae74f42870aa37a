const vscode = require('vscode');
const {LanguageClient} = require('vscode-languageclient/node');

let client;

exports.activate = () => {
  const args = ['lsp', ...vscode.workspace.getConfiguration('blaise').get('arguments')];
  client = new LanguageClient('blaise', 'Blaise', {command: 'blaise', args}, {documentSelector: [{scheme: 'file', language: 'blaise'}]});
  return client.start();
};

exports.deactivate = () => client?.stop();
