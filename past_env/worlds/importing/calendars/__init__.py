"""Reading iCalendar (.ics) files."""
