"""Finding the evidence for yes or no.

A class needs a module here, named after it and defining ``decide(survey)``, only if scanning its conditions
is not the whole story.
"""
