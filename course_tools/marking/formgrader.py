"""nbgrader's own page for grading written answers."""

import os
import tempfile
from pathlib import Path

from jupyter_server.serverapp import ServerApp
from nbgrader.server_extensions.formgrader.handlers import template_path
from traitlets.config import Config

from course_tools.classroom.markup import prose
from course_tools.marking.class_folder import ClassFolder

# The page would fetch MathJax, and a student's words could fetch a picture, from elsewhere.
_ONLY_FROM_HERE = "default-src 'self' data: 'unsafe-inline' 'unsafe-eval'; frame-ancestors 'self'"


def serve(folder: ClassFolder, jupyter_options: list[str]) -> None:
    """Open the page in the browser, and serve it until the user presses Ctrl+C."""
    config = Config()
    config.ServerApp.root_dir = config.CourseDirectory.root = str(folder.root)
    config.ServerApp.default_url = "/formgrader/gradebook"
    config.ServerApp.log_level = config.NbGraderAPI.log_level = "WARN"
    config.ServerApp.open_browser = config.ServerApp.answer_yes = True
    config.ServerApp.tornado_settings = {"headers": {"Content-Security-Policy": _ONLY_FROM_HERE}}
    config.CourseDirectory.db_url = "sqlite:///gradebook.db"
    # Students' HTML stays text, and their maths is drawn without a network.
    config.HTMLExporter.filters = {"markdown2html": prose}
    config.HTMLExporter.template_file = str(Path(__file__).with_name("grading.html.j2"))
    config.HTMLExporter.extra_template_paths = [template_path]
    os.chdir(folder.root)
    with tempfile.TemporaryDirectory() as unused:
        config.Exchange.root = unused  # Without one, nbgrader logs a critical error at each click.
        server = ServerApp.instance(config=config)
        server.initialize(jupyter_options)
        print(f"The grading page is at {server.public_url}")
        print("When you have finished, press Ctrl+C here to write the results.", flush=True)
        server.start()
