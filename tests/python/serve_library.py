"""Serves Django's admin for a small library on loopback, with its data in the working folder. It prints its port."""

import os
import secrets
import sys
from socketserver import ThreadingMixIn
from wsgiref.simple_server import WSGIServer, make_server

import django
from django.conf import settings

contrib = [f"django.contrib.{app}" for app in ("admin", "auth", "contenttypes", "sessions", "messages", "staticfiles")]
processors = ["template.context_processors.request", "contrib.auth.context_processors.auth"]
processors.append("contrib.messages.context_processors.messages")
settings.configure(
    DEBUG=True,
    SECRET_KEY=secrets.token_hex(),
    ROOT_URLCONF=__name__,
    INSTALLED_APPS=[*contrib, "library"],
    DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": "library.db"}},
    DEFAULT_AUTO_FIELD="django.db.models.AutoField",
    MIDDLEWARE=[
        "django.contrib.sessions.middleware.SessionMiddleware",
        "django.middleware.csrf.CsrfViewMiddleware",
        "django.contrib.auth.middleware.AuthenticationMiddleware",
        "django.contrib.messages.middleware.MessageMiddleware",
    ],
    TEMPLATES=[
        {
            "BACKEND": "django.template.backends.django.DjangoTemplates",
            "APP_DIRS": True,
            "OPTIONS": {"context_processors": [f"django.{name}" for name in processors]},
        }
    ],
    STATIC_URL="/static/",
    MEDIA_URL="/media/",
    MEDIA_ROOT=os.path.abspath("media"),
)
django.setup()

from django.contrib import admin  # noqa: E402
from django.contrib.auth.decorators import login_required  # noqa: E402
from django.contrib.auth.models import User  # noqa: E402
from django.contrib.staticfiles.handlers import StaticFilesHandler  # noqa: E402
from django.core.management import call_command  # noqa: E402
from django.core.wsgi import get_wsgi_application  # noqa: E402
from django.http import FileResponse  # noqa: E402
from django.urls import path  # noqa: E402
from library.models import Book  # noqa: E402


@login_required
def download(request, name):
    return FileResponse(Book.objects.filter(manuscript=name).last().manuscript.open(), as_attachment=True)


class Server(ThreadingMixIn, WSGIServer):
    daemon_threads = True


admin.site.register(Book, list_display=["title", "genre", "published"])
urlpatterns = [path("admin/", admin.site.urls), path("media/<name>", download)]
call_command("migrate", run_syncdb=True, verbosity=0)
User.objects.create_superuser("admin", password=sys.argv[1])
server = make_server("127.0.0.1", 0, StaticFilesHandler(get_wsgi_application()), Server)
print(server.server_port, flush=True)
server.serve_forever()
