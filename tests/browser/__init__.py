"""A package, so that the browser stops with these tests.

While Playwright runs it holds the thread's event loop, and no async test could start.
"""
