"""The lab: measured data, their matches to the model, and the fit. It is imported only when there are data."""
