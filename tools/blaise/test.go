package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"blaise/compiler/suite"
)

// testRequest is what the flags of `blaise test` ask for.
type testRequest struct {
	*request
	filter, excludedCategory string
}

func testCommand() *cobra.Command {
	r := testRequest{request: newRequest()}
	cmd := &cobra.Command{
		Use:               "test [PATH]",
		Short:             "Build and run the tests in a file, or in a folder and those below it",
		Long:              "Build and run the units that call RegisterTest, in a file, or in a folder (default: this one) and those below it.",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeSource,
		RunE:              func(_ *cobra.Command, args []string) error { return r.test(append(args, ".")[0]) },
	}
	cmd.Flags().StringVarP(&r.filter, "filter", "f", "", "run only the tests with `TEXT` in their Class.Method")
	cmd.Flags().StringVar(&r.excludedCategory, "exclude-category", "", "leave out the tests in the category `NAME`")
	r.addSourceFlags(cmd)
	r.addCodeFlags(cmd)
	cmd.Flags().Lookup("verbose").Usage = "name each test, and each unit that is not taken from the cache"
	return cmd
}

var errNoTests = errors.New("no tests were run")

func (r *testRequest) test(path string) error {
	if err := r.prepareToRun(); err != nil {
		return err
	}
	suites, err := suite.Find(path)
	if err != nil {
		return err
	}
	if len(suites) == 0 {
		return fmt.Errorf("there are no tests in %s: no file uses blaise.testing and calls RegisterTest", path)
	}
	var failure error
	ran := false
	for _, s := range suites {
		if len(suites) > 1 {
			fmt.Println("#", s.Path)
		}
		switch err := r.runSuite(s); {
		case errors.Is(err, errNoTests):
		case err == nil || errors.Is(err, errReported):
			ran, failure = true, cmp.Or(failure, err)
		default:
			return err
		}
	}
	if !ran {
		return fmt.Errorf("%w: none is both published and selected", errNoTests)
	}
	return failure
}

func (r *testRequest) runSuite(s *suite.Suite) error {
	own := *r.request
	own.UnitPaths, own.Elsewhere = slices.Concat(r.UnitPaths, s.UnitPaths), suite.ProjectFolders
	var source string
	source, own.Unsaved = s.Program()
	result, err := own.compile(source)
	if err != nil {
		return err
	}
	args := []string{"tests", "--filter", r.filter, "--exclude-category", r.excludedCategory}
	if r.verbose {
		args = append(args, "--verbose")
	}
	tally, err := memoryFile(nil)
	if err != nil {
		return err
	}
	defer tally.Close()
	runner, err := start(result.Output, args, tally)
	if err != nil {
		return fmt.Errorf("cannot run the tests in %s: %w", s.Path, err)
	}
	_ = runner.Wait()
	count, _ := io.ReadAll(tally)
	switch status := runner.ProcessState.ExitCode(); {
	case s.Units != nil && len(count) == 0 || status != 0 && status != statusFailed:
		fmt.Fprintf(os.Stderr, "error: the tests in %s stopped early, with %v; -v shows how far they get\n", s.Path, runner.ProcessState)
	case string(count) == "0":
		return errNoTests
	case status == 0:
		return nil
	}
	return errReported
}
