- id: torque
  question: What torque, in "Nm", holds the lid?
  sources: [{source: manual.pdf, pages: [3, 7, 8]}, notes/lid.md]
  keywords: [['12', twelve], Nm]
  reference: The lid is tightened to 12 Nm.
  points:
  - It takes 12 Nm.
  - statement: Use a wrench.
    wordings:
    - wrench
    weight: 2.0
  alternatives:
  - - statement: It is hand tight.
  ordered: true
  chunks:
  - manual.pdf#4
  - source: manual.pdf
    page: 3
    quote: tighten to 12
    grade: 2
  tags: [lid, torque]
  owner: mechanics
- id: '007'
  question: 最低温度是多少？
  keywords: ['-20', 'no']
  ability: correction
- id: price
  question: =What does it cost?
  expect: refuse
  instruction: Rely on the notice.
  passages:
  - text: 'The bridge passed; it opens.

      Today.'
    source: notice
    page: 1
