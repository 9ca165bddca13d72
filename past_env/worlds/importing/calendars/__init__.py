"""Reading iCalendar (.ics) files.

A time with no zone is in the calendar's `X-WR-TIMEZONE`, or else in the user's zone. An event that ends before it
starts has its two times swapped. Of several versions of an event, in any of the files, the one with the highest
`SEQUENCE` is kept, and among those the one with the latest stamp.
"""
