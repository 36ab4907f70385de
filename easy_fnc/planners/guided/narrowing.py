"""Keeping the rows that the request names. Left alone, a small model picks or adds up over the whole table."""

from dataclasses import dataclass

from easy_fnc.json_data.values import jsonable
from easy_fnc.plan.spelling import literal
from easy_fnc.planners.base import Draft
from easy_fnc.planners.guided.dates import unused_month
from easy_fnc.planners.guided.lookups import LONGEST_LINE, Lookups
from easy_fnc.planners.guided.matching import Mention, is_among, mentions, stem_of
from easy_fnc.planners.guided.worksheet import Worksheet


@dataclass
class Narrowing:
    sheet: Worksheet

    def advance(self) -> Draft | None:
        """Filters the latest table until no word of the request tells its rows apart."""
        sheet, lookups = self.sheet, Lookups(self.sheet)
        while table := sheet.latest_table:
            used = " ".join([sheet.used, *sheet.progress.weighed])
            rows = jsonable(sheet.values[table])
            found = mentions(sheet.request, used, rows)
            found += [
                month for month in unused_month(sheet.request, used, rows) if month.word not in sheet.progress.weighed
            ]
            dropped = [value for value in sheet.progress.dropped if value not in sheet.progress.weighed]
            if not found and not dropped:
                break
            name, start = lookups.fresh_name(), f" [x for x in {table} if"
            unfound = " ".join(sheet.progress.unfound)
            # What the model searched for is what it wants to keep.
            if searched := next((each for each in found if each.cell and is_among(each.word, unfound)), None):
                written = f"{start} x[{literal(searched.field)}] == {literal(searched.cell)}]"
            else:
                written = self._finished(name, start)
            taken = [each.word for each in found if each.is_tested_by(written)]
            taken += [value for value in dropped if is_among(value, written)]
            if not taken and (plain := next((mention for mention in found if mention.is_plain), None)):
                written, taken = self._finished(name, start + self._test(name, start, plain)), [plain.word]
            sheet.progress.weighed += [*dropped, *(taken or [mention.word for mention in found])]
            if taken and (draft := lookups.try_line(name, written.strip())):
                return draft
        return None

    def _finished(self, name: str, start: str) -> str:
        return start + self.sheet.oracle.write(f"{self.sheet.text}\n>>> {name} ={start}", max_tokens=LONGEST_LINE).text

    def _test(self, name: str, start: str, mention: Mention) -> str:
        """The start of a test for the word. Whether it keeps or excludes those rows is the model's to say."""
        if mention.is_month:
            return f" x[{literal(mention.field)[:-1]}"
        if not mention.cell:
            stem = f" {literal(stem_of(mention.word))}"
            sign = self.sheet.oracle.best(f"{self.sheet.text}\n>>> {name} ={start}{stem}", (" in", " not in"))
            return f"{stem}{sign} x[{literal(mention.field)[:-1]}"
        field = f" x[{literal(mention.field)}]"
        sign = self.sheet.oracle.best(f"{self.sheet.text}\n>>> {name} ={start}{field}", (" ==", " !="))
        return f"{field}{sign} {literal(mention.cell)[:-1]}"
