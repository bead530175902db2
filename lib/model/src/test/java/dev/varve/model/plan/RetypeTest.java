package dev.varve.model.plan;

import static dev.varve.model.plan.Plans.model;
import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.model.ColumnUse;
import dev.varve.model.Entity;
import dev.varve.model.Import;
import dev.varve.model.Model;
import dev.varve.model.Property;
import dev.varve.model.file.ModelFile;
import dev.varve.model.json.Json;
import dev.varve.model.retype.StagedValues;
import dev.varve.model.retype.StagedValues.StagedValue;
import dev.varve.model.value.EventEncoding;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a plan finds when a property's new type may not hold its stored values. */
class RetypeTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '^', textBlock = """
            text      | integer   | ^^                      | 1;-20               | false | all stored values fit
            text      | integer   | ^^                      | ^^                  | false | no stored values
            text      | integer   | ^^                      | 1;NA                | false | 'NA' becomes null
            text      | integer   | ^null_values: [none]^   | 1;NA                | true  | 'NA' is not an integer
            text      | integer   | ^^                      | 1;007               | true  | leading zeros are lost: '007' becomes 7
            text      | integer   | ^^                      | 1;many;1.5          | true  | (2 of 3): 'many' is not an integer, '1.5' is not an integer
            text      | decimal   | ^^                      | 0.50;2              | false | '0.50' becomes 0.5
            text      | decimal   | ^^                      | 1.5;1.50            | true  | become equal: '1.5' and '1.50'
            text      | decimal   | ^^                      | 1.234;1,5           | true  | or from JSON: '1.234' becomes 1234
            text      | decimal   | ^^                      | 1.234,5;1,5         | false | '1.234,5' becomes 1234.5, '1,5' becomes 1.5
            text      | decimal   | ^^                      | 1.234               | true  | may be 1.234 or 1234
            text      | decimal   | ^decimal: ","^          | 1.234               | true  | '1.234' becomes 1234
            text      | boolean   | ^^                      | yes;0               | false | 'yes' becomes true
            text      | date      | ^^                      | 03/04/2026;2026-01-01;25/04/2026 | false | '03/04/2026' becomes 2026-04-03
            text      | date      | ^^                      | 03/04/2026          | true  | may be 2026-04-03 or 2026-03-04
            text      | date      | ^date_format: "%m/%d/%Y"^ | 03/04/2026        | false | becomes 2026-03-04
            text      | timestamp | ^timezone: Europe/Oslo^ | 2026-01-01 08:00    | false | becomes 2026-01-01 07:00:00
            integer   | date      | ^^                      | 20261028            | false | becomes 2026-10-28
            integer   | boolean   | ^^                      | 0;1;2               | true  | (1 of 3): '2' is not a boolean
            decimal   | integer   | ^decimal: ","^          | 7;1.234             | true  | '1.234' is not an integer
            timestamp | date      | ^timezone: Europe/Oslo^ | 2026-01-01 00:00:00 | false | becomes 2026-01-01
            """)
    void valuesAreReadAsALoadWouldReadThem(
            String from, String to, String settings, String values, boolean force, String effect) {
        String yaml = file(settings, "{name: id, key: true}, {name: a, type: " + to + "}");
        Plan plan = plan(model(file(settings, "{name: id, key: true}, {name: a, type: " + from + "}")), yaml, values);

        assertThat(plan.changes()).singleElement().satisfies(change -> {
            assertThat(change.effect()).contains(effect);
            assertThat(change.needsForce()).isEqualTo(force);
        });
        assertThat(Json.read(Json.write(plan.next()), Model.class)).isEqualTo(plan.next());
        assertThat(plan(plan.next(), yaml, values).next().entities())
                .isEqualTo(plan.next().entities());
    }

    @Test
    void textThatWasADecimalIsNotMistakenForItsSourcesSpelling() {
        String decimal = file("decimal: \",\"", "{name: id, key: true}, {name: a, type: decimal}");
        Model text = plan(model(decimal), decimal.replace("type: decimal", "type: text"), "")
                .next();

        assertThat(plan(text, decimal, "1.5;2,25").needsForce()).isFalse();
        assertThat(plan(text, decimal, "1.234").changes().get(0).effect()).contains("may be 1234");
    }

    @ParameterizedTest
    @CsvSource({"1;2, true, all stored values fit", "1;A7, false, 'A7'' is not an integer'", "1;2.0, false, becomes 2"})
    void aKeyKeepsItsHistoryIfNoStoredKeyChanges(String keys, boolean kept, String effect) {
        Model current = model(file("", "{name: id, key: true}"));
        Plan plan = plan(current, file("", "{name: id, key: true, type: integer}"), keys);

        assertThat(plan.next().entities().get(0).id()
                        == current.entities().get(0).id())
                .isEqualTo(kept);
        assertThat(plan.needsForce()).isEqualTo(!kept);
        assertThat(plan.changes().get(0).effect()).contains(effect);
    }

    @Test
    void aRenameThatLosesValuesDoesNotClaimToKeepThem() {
        Plan plan = plan(
                model(file("", "{name: id, key: true}, {name: a}")),
                file("", "{name: id, key: true}, {name: b, was: a, type: integer}"),
                "many");

        assertThat(plan.changes())
                .extracting(PlannedChange::effect)
                .anyMatch(effect -> effect.contains("are lost"))
                .noneMatch(effect -> effect.contains("keeps its history"));
    }

    @Test
    void aTextThatWasDerivedFromATimestampIsInUtcAlready() {
        String text = file(
                "timezone: Europe/Oslo",
                "{name: id, key: true}, {name: at, type: timestamp}, {name: a, type: text, expression: '`at`'}");

        assertThat(plan(model(text), text.replace("type: text", "type: timestamp"), "2026-01-01 08:00:00")
                        .changes()
                        .get(0)
                        .effect())
                .contains("all stored values fit")
                .doesNotContain("becomes");
    }

    @ParameterizedTest
    @CsvSource({"Europe/Oslo, true", "UTC, false"})
    void timesFromTopicsNeedForceIfTheirZoneIsAGuess(String zone, boolean force) {
        String text = stream("timezone: " + zone, "{name: a, type: text}", "");
        Plan plan = plan(model(text), text.replace("type: text", "type: timestamp"), "2026-01-01T08:00:00");

        assertThat(plan.needsForce()).isEqualTo(force);
        assertThat(plan.changes().get(0).effect().contains("may be off")).isEqualTo(force);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '^', textBlock = """
            BITS    | integer | ^^            | 101;0011 | false | '101' becomes 5, '0011' becomes 3
            BITS    | integer | ^^            | 101;0101 | true  | become equal
            BITS    | integer | ^a: {expression: '`a`'}^ | 101 | false | all stored values fit, and are converted\\nversions
            TEXT    | integer | ^^            | 101;10   | false | all stored values fit, and are converted\\nversions
            UNKNOWN | integer | ^^            | 1;101    | true  | '101' as bits is 5
            UNKNOWN | integer | ^^            | 101;7;10 | false | all stored values fit
            UNKNOWN | integer | ^^            | 0;1      | false | all stored values fit
            BYTES   | integer | ^^            | 1234     | true  | '1234' is the base64 of binary data
            BYTES   | decimal | ^a: {column: a, scale: 2}^ | 1234 | false | all stored values fit, and are converted\\nversions
            WHOLE   | date    | ^^            | 20000    | false | becomes 2024-10-04
            TEXT    | date    | ^^            | infinity | false | becomes 9999-12-31
            """)
    void anEventsTextIsReadByTheEncodingOfItsColumn(
            EventEncoding encoding, String type, String mappings, String values, boolean force, String effect) {
        Model current = model(stream("", "{name: a}", mappings));

        Plan plan = plan(current, stream("", "{name: a, type: " + type + "}", mappings), values, encoding);

        assertThat(plan.changes().get(0).effect()).contains(effect.replace("\\n", "\n"));
        assertThat(plan.needsForce()).isEqualTo(force);
        assertThat(Json.read(Json.write(plan.next()), Model.class)).isEqualTo(plan.next());
    }

    @Test
    void aStreamStillReadsTheFormerNamesOfTheColumn() {
        Model renamed = plan(model(stream("", "{name: a}", "")), stream("", "{name: a}", "a: b"), "")
                .next();
        Entity narrowed = plan(renamed, stream("", "{name: a, type: integer}", "a: c"), "")
                .next()
                .entities()
                .get(0);

        assertThat(narrowed.imports()
                        .get(0)
                        .formerNames(ColumnUse.propertyId(
                                narrowed.properties().get(1).id())))
                .containsExactly("b", "a");
    }

    @Test
    void aNewOrderOfPropertiesIsAnnouncedThoughOneGetsANewId() {
        Model current = model(file("", "{name: id, key: true}, {name: a}"));

        assertThat(plan(current, file("", "{name: a, type: integer}, {name: id, key: true}"), "")
                        .changes())
                .extracting(PlannedChange::description)
                .contains("the order of its properties");
    }

    private static String stream(String settings, String property, String mappings) {
        return """
                sources: [{name: up, kafka: {%s}}]
                entities:
                  - title: e
                    properties: [{name: id, key: true}, %s]
                    imports: [{name: main, source: up, from: e, mappings: {%s}}]
                """.formatted(settings, property, mappings);
    }

    private static String file(String settings, String properties) {
        return """
                sources: [{name: up, files: {%s}}]
                entities: [{title: e, properties: [%s], imports: [{name: main, source: up, from: e.csv}]}]
                """.formatted(settings, properties);
    }

    /** The values, separated by semicolons, are all of one key. */
    private static Plan plan(Model current, String yaml, String values) {
        return plan(current, yaml, values, EventEncoding.TEXT);
    }

    private static Plan plan(Model current, String yaml, String values, EventEncoding encoding) {
        return Planner.plan(current, List.of(new ModelFile("m.yaml", yaml)), Map.of(), new ImportPast() {
            @Override
            public StagedKeys stagedKeys(Entity entity, Import anImport) {
                return StagedKeys.RESPELLED;
            }

            @Override
            public EventEncoding encodingOf(Import anImport, ColumnUse.Candidate column) {
                return encoding;
            }

            @Override
            public StagedValues stagedValues(Entity entity, Property property) {
                int importId = entity.imports().get(0).id();
                List<String> texts = values.isEmpty() ? List.of() : List.of(values.split(";", -1));
                return use -> texts.forEach(text -> use.accept(new StagedValue("1", importId, text)));
            }
        });
    }
}
