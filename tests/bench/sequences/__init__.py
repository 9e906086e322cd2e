"""For each tool, the shortest sequence of calls that we found for each job of `jobs.py`, as a method of the job's name.

These rules hold for every tool:

- A sequence uses a control's name, ref or markup only after a result has shown it, or if the task has the word.
- On a page that it has not seen, it first takes the tool's smallest snapshot that shows the controls.
- It may run scripts, but none that calls the application's own objects.
- It ends with its last action, or with the answer if the task asks for one.
"""
