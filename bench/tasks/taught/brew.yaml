- request: set the fermenter to 18C
  program: cannot
