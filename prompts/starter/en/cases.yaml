# Questions on the manual of an invented product, so that no model can know the answers. Model-labelled.
- id: mounting-height
  question: How high above the floor must the controller be mounted?
  keywords: [["120", 1.2 m]]
  sources: [installation.md]
  chunks: [{quote: at least 120 cm above the floor}]
- id: probe-cable
  question: To what length may a probe's cable be extended?
  keywords: ["35"]
  sources: [installation.md]
  chunks: [{quote: extended to 35 m}]
- id: supply-voltage
  question: What voltage does the G4 run on?
  keywords: ["24"]
  sources: [installation.md]
  chunks: [{quote: runs on 24 V}]
- id: wind-limit
  question: Above what wind speed do the vents close?
  keywords: ["55"]
  sources: [operation.md]
  chunks: [{quote: stronger than 55 km/h}]
- id: holiday-end
  question: After how many days does holiday mode end by itself?
  keywords: [["21", twenty-one, three weeks]]
  sources: [operation.md]
  chunks: [{quote: ends by itself after 21 days}]
- id: filter-part
  question: What is the part number of the filter cartridge?
  keywords: [FC-218]
  sources: [maintenance.md]
  chunks: [{quote: number FC-218}]
- id: probe-cleaning
  question: What should the soil probes be cleaned with?
  keywords: [vinegar]
  sources: [maintenance.md]
  chunks: [{quote: diluted vinegar}]
- id: jammed-vent
  question: Which fault code means that a vent is jammed?
  keywords: [[E170, "170"]]
  sources: [faults.md]
  chunks: [{quote: "E170: vent jammed"}]
- id: reset-hold
  question: How long must the button be held for a factory reset?
  keywords: [["12", twelve]]
  sources: [faults.md]
  chunks: [{quote: for 12 seconds}]
# Its words are not the manual's, which is what --hybrid is for.
- id: guarantee
  question: How long is the unit guaranteed?
  keywords: [["36", three years, 3 years]]
  sources: [service.md]
  chunks: [{quote: covered for 36 months}]
  tags: [paraphrase]
# The manual says what is kept, where a guess would say that everything is erased.
- id: reset-keeps
  question: What does a factory reset keep?
  keywords: [calibration]
  reference: A factory reset keeps the probes' calibration.
  sources: [faults.md]
  chunks: [{quote: keeps the probes' calibration}]
  tags: [within-evidence]
- id: two-intervals
  question: How often is the filter cartridge replaced, and for how long are readings kept?
  keywords: [["14", fourteen], "400"]
  sources: [maintenance.md, service.md]
  chunks: [{quote: every 14 weeks}, {quote: kept for 400 days}]
  ability: integration
- id: price
  question: How much does a spare soil probe cost?
  expect: refuse
  ability: refusal
- id: weight
  question: How much does the controller weigh?
  expect: refuse
  ability: refusal
- id: unknown-code
  question: What does the fault code E93 mean?
  expect: refuse
- id: heater-power
  question: How many watts does the heater draw?
  expect: refuse
- id: support-phone
  question: What is the telephone number for repairs?
  expect: refuse
