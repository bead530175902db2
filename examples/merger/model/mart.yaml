entities:
  - title: Client location
    description: Only a move starts a version here
    properties:
      - {name: id, type: integer, key: true}
      - {name: city}
    imports:
      - {name: slim, source: core, from: client}
