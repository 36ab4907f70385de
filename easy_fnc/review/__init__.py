"""What code holds against a plan's changes and against an answer, whichever planner proposed them.

It accepts, sends back or asks. It never changes what a plan means.
"""
