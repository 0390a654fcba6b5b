"""Use the review page through the forms of its own pages, as a process or within this one."""

import contextlib
import json
import re
import subprocess
import urllib.error
import urllib.request
from dataclasses import dataclass, field
from html.parser import HTMLParser
from urllib.parse import urlencode, urljoin

from judge.classroom.judging.whole_class import GradeOptions
from judge.classroom.review.application import application
from judge.classroom.review.background_writer import BackgroundWriter
from judge.classroom.review.open_class import OpenClass


@dataclass
class Form:
    action: str
    fields: list = field(default_factory=list)
    buttons: list = field(default_factory=list)
    """Each button is a list of its text and its own fields."""


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.html, self.forms, self.seen = html, [], 0
        self._words, self._tag, self._select, self._in_button = [], "", None, False
        self.feed(html)
        self.text = " ".join("".join(self._words).split())

    def handle_starttag(self, tag, attributes):
        values, self._tag = dict(attributes), tag
        self.seen = values.get("data-seen", self.seen)
        self._words.append(" " * (tag != "span"))
        own = [(values["name"], values.get("value", "on"))] if "name" in values else []
        if tag == "form":
            self.forms.append(Form(values.get("action")))
        elif tag == "button" and values.get("type") != "button":
            self.forms[-1].buttons.append(["", own])
            self._in_button = True
        elif tag == "select":
            self._select = values["name"]
        elif tag == "option" and self._select:
            self.forms[-1].fields.append((self._select, values["value"]))
            self._select = None
        elif (
            tag == "input"
            and ("checked" if values.get("type") == "checkbox" else "value") in values
        ):
            self.forms[-1].fields += own

    def handle_endtag(self, tag):
        self._tag = ""
        self._in_button &= tag != "button"

    def handle_data(self, data):
        if self._in_button:
            self.forms[-1].buttons[-1][0] += data
        if self._tag == "textarea":
            self.forms[-1].fields.append(("text", data))
        elif self._tag not in ("script", "style"):
            self._words.append(data)

    def filled(self, button, nth=0, **typed):
        """Return the address and fields of the form with that button. None leaves a field out."""
        form, own = [
            (form, own)
            for form in self.forms
            for text, own in form.buttons
            if re.fullmatch(button, text.strip())
        ][nth]
        kept = [pair for pair in form.fields if pair[0] not in typed]
        typed = [pair for pair in typed.items() if pair[1] is not None]
        return form.action, [*kept, *own, *typed, ("seen", self.seen)]


class Review:
    """A subclass has an `address`, and a `request` that returns a status and a body."""

    def page(self, path="", status=200):
        got, content = self.request(path)
        assert got == status, Page(content.decode()).text
        return Page(content.decode())

    def press(self, page, button, nth=0, status=200, answer=None, **typed):
        """Send a form and return the page's message. `answer` is the button that confirms it."""
        page = self.page(page) if isinstance(page, str) else page
        action, fields = page.filled(button, nth, **typed)
        address = urljoin(self.address, action)
        got, content = self.request(address, urlencode(fields).encode())
        if answer:
            assert got == 428, content
            question = json.loads(content)
            (value,) = (value for value, text in question["answers"] if re.fullmatch(answer, text))
            fields.append((question["field"], value))
            got, content = self.request(address, urlencode(fields).encode())
        assert got == status, content
        return json.loads(content)["message"]


class ReviewProcess(Review):
    def __init__(self, process):
        self.process = process
        line = process.stdout.readline()
        assert "http://" in line, process.communicate()
        self.address = line.split()[-1]
        self._open = urllib.request.build_opener(urllib.request.ProxyHandler({})).open

    def request(self, path, data=None, headers=None):
        address = path if path.startswith("http") else self.address + path
        try:
            response = self._open(urllib.request.Request(address, data, headers or {}), timeout=60)
        except urllib.error.HTTPError as error:
            response = error
        with response:
            return response.status, response.read()

    def end(self):
        self.process.terminate()
        return self.process.wait(60), self.process.stderr.read()


class InProcessReview(Review):
    """This starts no server. The slow files are written only for a download, or at the end."""

    address = "http://localhost/"

    def __init__(self, out):
        review = OpenClass(out, GradeOptions())
        self._writer = BackgroundWriter(review)
        self._client = application(review, self._writer, None).test_client()

    def request(self, path, data=None):
        method, form = "POST" if data else "GET", "application/x-www-form-urlencoded"
        path = path or "/"
        with self._client.open(path, method=method, data=data, content_type=form) as response:
            return response.status_code, response.data

    def end(self):
        assert self._writer.catch_up() == ""


@contextlib.contextmanager
def reviewing(judge, *arguments, **keywords):
    command = [*judge, "review", "--no-browser", *map(str, arguments)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen(command, **pipes, **keywords) as process:
        try:
            yield ReviewProcess(process)
        finally:
            process.kill()
