settings:
  hash_algorithm: sha256
  persist_validity: false

sources:
  - name: shop
    postgres: {host: db, port: 5433, database: shop, user: cdc, password_secret: shop, tls: true}
  - name: stock
    mariadb: {host: maria, database: stock, user: cdc, timezone: '+02:00'}
  - name: erp
    kafka: {format: json, bootstrap: 'k1:9093,k2:9093', schema_registry: {url: 'https://registry', user: reader, password_secret: registry}, tls: {ca_secret: ca.pem}, sasl: {mechanism: PLAIN, user: varve, password_secret: erp}}
  - name: exports
    files: {delimiter: ';', decimal: ',', date_format: '%d/%m/%Y', encoding: windows-1252, sheet: Data, null_values: ['NULL', '-'], timezone: Europe/Oslo}

entities:
  - title: Sales Region
    slug: region
    scd: 1
    properties:
      - {name: code, key: true}
      - {name: opened, type: timestamp}
      - {name: budget, type: decimal, unknown: '-1.5'}
    imports:
      - name: regions
        source: erp
        from: erp.regions
        mappings:
          opened: {column: [opened_at, opened], unit: us}
          budget: {column: budget, scale: 2}
        time: {column: changed, unit: ms}

  - title: Customer
    description: Who we sell to
    deletes: ignore
    delta_detection: columns
    foreign_keys: enforced
    properties:
      - {name: id, type: integer, key: true}
      - {name: first_name, scd: 1}
      - {name: last_name, scd: 1}
      - {name: full_name, scd: 1, expression: '`first_name` + " " + `last_name`'}
      - {name: city, unknown: Nowhere}
      - {name: region_code}
      - {name: rating}
    relationships:
      - {to: region, role: home, via: [region_code]}
    rules:
      - {name: has_city, check: '`city`.notna()', action: reject}
    imports:
      - name: live
        source: shop
        from: public.customer
        joins:
          - {from: public.address, as: address, left: address_id, right: id, type: inner}
        mappings:
          city: address.city
          region_code: {expression: '`address.zip`.str.slice(stop=2)'}
          BG_SourceSystem: {expression: '"shop"'}
        omit: [rating]
      - name: ratings
        source: exports
        from: ratings.csv
        omit: [first_name, last_name, city, region_code]
        mode: update
        distinct: true
        time: rated_at
        bad_rows: reject
        deduplicate: {order_by: [revision desc, line]}

  - title: Sale
    effective: day
    properties:
      - {name: customer_id, type: integer, key: true}
      - {name: day, type: date, key: true}
      - {name: total, type: decimal}
    relationships:
      - {to: customer, via: [customer_id]}
    imports:
      - name: lines
        source: exports
        from: lines.csv
        mappings:
          total: {expression: '`price` * `count`', aggregate: sum}
        clear: true
