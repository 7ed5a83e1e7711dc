"""Find the tables in a data directory and detect their layouts. SQL then parses the cells."""
