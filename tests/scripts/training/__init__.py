"""Fitting the models whose weights the package ships."""
