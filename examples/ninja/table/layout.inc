const
  Width = 8;
