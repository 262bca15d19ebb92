"""Pictures of plans and runs as Bokeh objects. No Panel, no session state."""
