entities:
  - title: Customer
    description: The cafés that we sell to
    properties:
      - {name: id, type: integer, key: true}
      - {name: name}
      - {name: email}
      - {name: city}
      - {name: country}
      - {name: payment_days, type: integer}
    rules:
      - {name: can_be_mailed, check: '`email`.str.contains("@")', action: warn}
    imports:
      - name: shop
        source: shop
        from: customers.csv
        clear: true
        joins:
          - {from: addresses.csv, as: address, left: address_id, right: id}
          - {from: countries.csv, as: country, left: address.country_code, right: code}
        mappings:
          email: {expression: '`email`.str.strip().str.lower()'}
          city: address.city
          country: country.name
          BG_SourceSystem: {expression: '"shop"'}
        omit: [payment_days]
      - name: terms
        source: accounts
        from: terms.csv
        mode: update
        mappings:
          id: Debtor
          payment_days: Days
        omit: [name, email, city, country]
