"""What estimators put around `training`: seeds together, measuring, stopping, warnings, L-BFGS."""
