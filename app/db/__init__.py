"""Tables, and the queries that the service and the worker share."""
