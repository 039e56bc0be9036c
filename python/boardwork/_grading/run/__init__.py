"""The processes that run a submission, and the exchange with them."""
