"""Did the combiner change the result?"""
