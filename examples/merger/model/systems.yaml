# What each system says, kept as it says it.
sources:
  - {name: exports, files: {}}

entities:
  - title: CRM client
    properties:
      - {name: id, type: integer, key: true}
      - {name: name}
      - {name: email}
      - {name: city}
    imports:
      - {name: export, source: exports, from: crm.csv, clear: true, where: '`stage` != "lead"'}

  - title: ERP debtor
    properties:
      - {name: id, type: integer, key: true}
      - {name: name}
      - {name: city}
      - {name: payment_days, type: integer}
    imports:
      - {name: export, source: exports, from: erp.csv, clear: true}
