"""Functions from result files to tables, figures and pages."""
