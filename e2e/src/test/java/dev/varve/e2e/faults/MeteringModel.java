package dev.varve.e2e.faults;

import java.util.Random;

/** The model: sites from files, and their meters from a topic. Both have an expression. */
final class MeteringModel {
    private final RetryingUser user;
    private int renames;
    private int tariffScd = 2;

    MeteringModel(RetryingUser user) {
        this.user = user;
    }

    int tariffScd() {
        return tariffScd;
    }

    String cityColumn() {
        return "city" + renames;
    }

    /** Renames a column of the sites, and mostly has all meters folded anew too. */
    void change(Random random) {
        renames++;
        if (random.nextInt(4) > 0) {
            tariffScd = 3 - tariffScd;
        }
        apply();
    }

    void apply() {
        String yaml = """
                sources:
                  - {name: cdc, kafka: {format: debezium}}
                  - {name: exports, files: {}}
                entities:
                  - title: site
                    properties:
                      - {name: id, type: integer, key: true}
                      - {name: %s%s}
                      - {name: staff, type: integer}
                      - {name: desks, type: integer, expression: '`staff` * 3'}
                    imports:
                      - {name: daily, source: exports, from: sites.csv, clear: true, mappings: {%1$s: town}}
                  - title: meter
                    properties:
                      - {name: id, type: integer, key: true}
                      - {name: reading, type: integer}
                      - {name: twice, type: integer, expression: '`reading` * 2'}
                      - {name: tariff, type: integer, scd: %d}
                      - {name: site_id, type: integer, scd: 1}
                    relationships:
                      - {to: site, via: [site_id], scd: 1}
                    imports:
                      - {name: live, source: cdc, from: meter}
                """.formatted(cityColumn(), renames == 0 ? "" : ", was: city" + (renames - 1), tariffScd);
        user.insist("apply", user.varve().file(".yaml", yaml), "--force");
    }
}
