"""Rule-based solvers. Each knows the wording, reads only the prompt, and guesses where it finds no answer."""

import re
from collections import Counter, defaultdict
from functools import cache
from string import Formatter

from edgectx.checks.benchmarks.tasks.phrases import load_phrases, load_words

UUID = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
KEY = rf"{UUID}|[a-z]+-[a-z]+|[\u3400-\u9fff]{{3}}"


class Solver:
    def __init__(self, language):
        self.phrases, self.name = load_phrases(language), load_words(language).name_pattern
        self.pattern = cache(self._pattern)

    def _pattern(self, template):
        slots = {
            "key": KEY,
            "keys": rf"(?:{KEY})(?:(?:, |、)(?:{KEY}))*",
            "speakers": rf"{self.name}(?:(?:, |、){self.name})*",
            "value": rf"{UUID}|\d+|[A-Z]{{5}}",
            "name": rf"{self.name}|[A-Z]{{5}}",
            **dict.fromkeys(("count", "amount", "n"), r"\d+"),
            **dict.fromkeys(("kind", "term", "topic"), r"[^\n.。]{2,13}?"),
        }
        return re.compile(
            "".join(
                re.escape(text) + (f"(?P<{slot}>{slots.get(slot, self.name)})" if slot else "")
                for text, slot, _, _ in Formatter().parse(template)
            )
        )

    def all(self, template, text):
        return [match.groupdict() for match in self.pattern(template).finditer(text)]

    def asked(self, templates, text):
        """Which of the questions it is, and its slots."""
        (found,) = [
            (kind, slots) for kind, template in templates.items() for slots in self.all(template, text)
        ]
        return found

    def values(self, section, text):
        phrases = self.phrases[section]
        _, slots = self.asked({kind: phrases[kind] for kind in ("question", "question_of_many")}, text)
        keys, facts = re.findall(KEY, slots["keys"]), self.all(phrases["statement"], text)
        return ", ".join(fact["value"] for fact in [f for f in facts if f["key"] in keys] or facts[:1])

    def needle(self, text):
        return self.values("needle", text)

    def niah(self, text):
        return self.values("niah", text)

    def vt(self, text):
        holders = [self.all(self.phrases["vt"]["question"], text)[0]["value"]]
        for step in self.all(self.phrases["vt"]["statement"], text):
            holders += [step["name"]] if step["value"] in holders else []
        return ", ".join(holders[1:])

    def cwe(self, text):
        words = re.findall(r"\d+\. (\w+)", text.split("\n\n")[1])
        return " ".join(f"{n}. {word}" for n, (word, _) in enumerate(Counter(words).most_common(10), 1))

    def fwe(self, text):
        words = re.findall("[a-z]{6}", text.split("\n\n")[1])
        return ", ".join(word for word, _ in Counter(words).most_common(3))

    def qa(self, text):
        phrases = self.phrases["qa"]
        slot, asked = self.asked(phrases["one_hop"] | phrases["two_hops"], text)
        towns, people = self.all(phrases["town"], text), self.all(phrases["person"], text)
        town = next((town for town in towns if town["town"] == asked["town"]), towns[0])
        return town.get(slot) or next((p for p in people if p["person"] == town["founder"]), people[0])[slot]

    def facts(self, text):
        answers = []
        for fact in self.phrases["needlebench"]["facts"]:
            known = {found["place"]: found["name"] for found in self.all(fact["statement"], text)}
            asked = self.pattern(fact["question"]).finditer(text)
            answers += [(match.start(), known.get(match["place"], "nobody")) for match in asked]
        return "\n".join(f"{n}. {name}" for n, (_, name) in enumerate(sorted(answers), 1))

    def links(self, text):
        phrases = self.phrases["family"]
        steps = {term: count for count, terms in enumerate(phrases["terms"], 1) for term in terms}
        found = [link for template in phrases["statements"] for link in self.all(template, text)]
        return [(link["elder"], link["younger"], steps[link["term"]]) for link in found]

    def family(self, text):
        phrases = self.phrases["family"]
        kinds = ("eldest", "ancestor", "descendant", "distance")
        kind, asked = self.asked({kind: phrases[kind] for kind in kinds}, text)
        onward = defaultdict(list)
        for elder, younger, step in self.links(text):
            one, other = (elder, younger) if kind == "descendant" else (younger, elder)
            onward[one].append((other, step))
        waiting, away = [(asked["elder" if kind == "descendant" else "younger"], 0)], {}
        while waiting:
            person, distance = waiting.pop()
            assert away.get(person, distance) == distance, "two lines of descent disagree"
            if person not in away:
                away[person] = distance
                waiting += [(other, distance + step) for other, step in onward[person]]
        wanted = max(away.values()) if kind == "eldest" else int(asked.get("count", 0))
        people = [person for person in away if away[person] == wanted]
        assert len(people) <= 1, "the question has several answers"
        return f"\\boxed{{{away.get(asked['elder'], 1) if kind == 'distance' else ''.join(people)}}}"

    def news(self, text):
        events = self.phrases["news"]["events"]
        number, asked = self.asked({n: event["question"] for n, event in enumerate(events)}, text)
        reports = self.all(events[number]["statement"], text)
        relevant = [report for report in reports if report["event"] == asked["event"]] or reports
        return max(relevant, key=lambda report: int(report["count"]), default={"town": ""})["town"]

    def meeting(self, text):
        phrases = self.phrases["meeting"]
        proposals = self.all(phrases["turn"].replace("{words}", phrases["proposal"]), text)
        sums = {proposal["speaker"]: proposal["amount"] for proposal in proposals}
        speakers = re.findall(self.name, self.all(phrases["question"], text)[0]["speakers"])
        return ", ".join(sums.get(speaker, "10000") for speaker in speakers)

    def code(self, text):
        """Runs every function, and holds it to what its docstring says."""
        values = [7 * index % 41 for index in range(41)]
        meanings = {
            "add": lambda n: [value + n for value in values],
            "subtract": lambda n: [value - n for value in values],
            "above": lambda n: list(filter(n.__lt__, values)),
            "below": lambda n: list(filter(n.__gt__, values)),
            "first": lambda n: values[:n],
            "last": lambda n: values[41 - n :],
            "raise_to": lambda n: [n if value < n else value for value in values],
            "lower_to": lambda n: [n if value > n else value for value in values],
            "multiples": lambda n: [value for value in values if value in range(0, 41, n)],
            "others": lambda n: [value for value in values if value not in range(0, 41, n)],
            "largest": lambda n: list(range(41 - n, 41)),
            "smallest": lambda n: list(range(n)),
        }
        functions = {}
        exec(re.sub(r"(?m)^( -)+$", "", text.partition("\n\n")[2].rpartition("\n\n")[0]), functions)
        del functions["__builtins__"]
        faulty = []
        for name, function in functions.items():
            kind, slots = self.asked(self.phrases["code_bug"]["docstrings"], function.__doc__)
            faulty += [name] if function(values) != meanings[kind](int(slots["n"])) else []
        return ", ".join(faulty or list(functions)[:1])

    def solve(self, task, text):
        by_start = {
            "needlebench_reasoning": self.family,
            "needlebench": self.facts,
            "atc": self.family,
            "code_bug": self.code,
            **{
                name: getattr(self, name)
                for name in ("needle", "niah", "vt", "cwe", "fwe", "qa", "news", "meeting")
            },
        }
        return next(solve for start, solve in by_start.items() if task.startswith(start))(text)


solver = cache(Solver)
