sources:
  - name: shop
    files: {}
  - name: accounts
    files: {delimiter: ";", decimal: ","}
