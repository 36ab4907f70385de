# A suite is a folder with a tasks.jsonl. All tasks are model-written and model-labelled.
# Set `tuned_on` as soon as anything is changed with one of a suite's failures in view.
# `alias` is another name that `python -m bench` takes for it.
apps:
  about: "Three ordinary applications: SQLite and ids, dicts and names, pydantic and enums"
  tuned_on: true
trades:
  about: "Three more: a lending shed of dataclasses, a diary in camelCase, and the client of a web service"
  tuned_on: true
affairs:
  about: "Three more: a wedding keyed by names, vans in SQLite keyed by plates, and an agency in pydantic with a search"
  tuned_on: true
community:
  about: "Three more: a marina keyed by names, a box office in SQLite with booking codes, and a food bank in pydantic"
  tuned_on: true
pursuits:
  about: "Three more: a laboratory's freezers in SQLite, a choir keyed by names, and a gallery behind a web service"
  tuned_on: true
callings:
  about: "Three more: a conference in SQLite, an alterations shop of dataclasses, and a domain registrar's client"
  tuned_on: true
layouts:
  about: "Results as mappings by name, plain tuples, nested records and a printed report; half its tasks are of the kinds of `shapes`"
  tuned_on: true
errands:
  about: "Three more: a bakery's round in SQLite, an asset register in pydantic, and the client of a campsite's bookings"
  tuned_on: true
desks:
  about: "Three more: a mail client, a hosting platform and a gym; the last six tasks of each are of the kinds of `shapes`"
  tuned_on: true
counters:
  about: "Three more: a code host, a restaurant and invoices; the last six tasks of each are of the kinds of `shapes`"
  tuned_on: true
offices:
  about: "Three more, laid out as `counters` is: a sales pipeline, a football team and the client of a subscription service"
  tuned_on: true
premises:
  about: "Three more, laid out likewise: a car park in SQLite, job applicants in pydantic, and the client of a service for display screens"
  tuned_on: true
holdings:
  about: "Three more, laid out likewise: a wine cellar in dataclasses, the client of a backup service, and allotments that go by names"
  tuned_on: true
outfits:
  about: "Three more, laid out likewise: a pottery on SQLite, feature flags in pydantic, and a removal firm without type hints"
  tuned_on: true
stations:
  about: "Three more, laid out likewise: lost property in named tuples, the client of a watering system, and timesheets"
  tuned_on: true
depots:
  about: "Three more, laid out likewise: kennels in dataclasses, the client of a courier service, and mailing lists"
  tuned_on: true
duties:
  about: "Three more, laid out likewise: a pharmacy in dataclasses, a race office, and the client of a certificate service"
  tuned_on: true
charges:
  about: "Three more, laid out likewise: a ferry in SQLite, the async back end of a fund, and an aquarium behind a service object"
  tuned_on: true
concerns:
  about: "Three more, laid out likewise: a workshop in named tuples, the API of a tutoring agency, and a farm in one mapping"
  tuned_on: true
undertakings:
  about: "Three more, laid out likewise: an agency whose tools return JSON texts, claims as plain objects, and a troop in a spreadsheet"
  tuned_on: true
enterprises:
  about: "Three more, laid out likewise: a studio behind a repository, a snag list in Markdown, and a walking club's document"
  tuned_on: true
establishments:
  about: "Three more, laid out likewise: a locksmith's lines of text, a ski hire in SQLite, and a nursery school's class of enums"
  tuned_on: true
occupations:
  about: "Three more, laid out likewise: a launderette in CSV, radio adverts in typed dicts, and the client of a taxi firm"
  tuned_on: true
livelihoods:
  about: "Three more, laid out likewise: an optician's long table in SQLite, a script that prints, and gritting routes with UUIDs"
  tuned_on: true
societies:
  about: "Three more, laid out likewise: coach hires in SQLite, a museum in pydantic, and a paper round that goes by names"
  tuned_on: false
taught:
  about: The requests of `apps` that fail, in other words and with other values, once each has been taught
  tuned_on: true
household:
  about: Chains, filters, picks, totals, conditions, follow-ups and other languages, in casual words
  tuned_on: true
  alias: real
services:
  about: The same kinds, on photos, bicycle rentals and a school
  tuned_on: true
  alias: casual
ventures:
  about: The same kinds, on a guesthouse, beehives and a podcast
  tuned_on: true
  alias: unseen
shapes:
  about: An effect that feeds another, "otherwise", a question beside a change, corrections
  tuned_on: true
reported:
  about: Problems that people report with other tools
  tuned_on: true
chains:
  about: Chains that name what they want
  tuned_on: true
paraphrases:
  about: Paraphrases, and values to derive or ask for
  tuned_on: true
  alias: everyday
records:
  about: Chains of lookups by id, in a greenhouse and a library
  tuned_on: true
  alias: held-out
workplaces:
  about: Chains, talk and parallel calls, in a clinic, a server room and a kitchen
  tuned_on: true
  alias: practice
