"""The model that Earmark learns from, and the graph with which it does so."""
