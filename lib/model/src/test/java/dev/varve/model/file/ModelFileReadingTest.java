package dev.varve.model.file;

import static dev.varve.model.plan.Plans.model;
import static dev.varve.model.plan.Plans.refusal;
import static dev.varve.model.plan.Plans.shop;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.varve.model.Entity;
import dev.varve.model.Import;
import dev.varve.model.Model;
import dev.varve.model.Property;
import dev.varve.model.Relationship;
import dev.varve.model.Scd;
import dev.varve.model.Source;
import dev.varve.model.plan.Plan;
import dev.varve.model.plan.Plans;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** What model files may hold, and the messages for those that can't be read. */
class ModelFileReadingTest {
    private static final String CARD = "entities:\n  - title: Card\n    properties:\n      - {name: id, key: true}\n";

    static Stream<String> savedOtherwise() {
        return Stream.of(
                "\uFEFF" + CARD,
                CARD.replace("\n", "\r\n"),
                CARD.replace("\n", "\r"),
                CARD.replace("\n", " \t\n"),
                CARD.replace(": ", ":\t"),
                CARD.strip(),
                "# cards\n---\n" + CARD + "---\n# nothing\n...\n",
                "sources:\nsettings:\n---\n" + CARD.replace("true", "Yes"),
                "{\"entities\":[{\"title\":\"Card\",\"description\":null,\"properties\":[{\"name\":\"id\",\"key\":true}]}]}",
                "{\n\t\"entities\": [\n\t\t{\"title\": \"Card\",\n\t\t\"properties\": [{\"name\": \"id\", \"key\": true}]}\n\t]\n}\n");
    }

    @ParameterizedTest
    @MethodSource("savedOtherwise")
    void aFileSavedOtherwiseGivesTheSameModel(String yaml) {
        assertThat(model(yaml)).isEqualTo(model(CARD));
    }

    static Stream<Arguments> mistakes() {
        return Stream.of(
                arguments("# nothing\n", "m.yaml:1: the file is empty."),
                arguments("- title: Card", "m.yaml:1: a model file must be a mapping"),
                arguments("entities:\n  title: Card", "m.yaml:1: entities must be a list"),
                arguments(CARD + "      - city", "m.yaml:5: a property must be a mapping, as in {name: ...}"),
                arguments(CARD + "      - {type: date}", "m.yaml:5: a property needs 'name'."),
                arguments(CARD + "      - {name: [a]}", "m.yaml:5: name must be a single value"),
                arguments(
                        CARD + "      - {name: a, type: int}",
                        "m.yaml:5: type can't be 'int'. Use one of text, integer,"),
                arguments(CARD + "      - {name: a, scd: 3}", "m.yaml:5: scd can't be '3'. Use one of 0, 1, 2."),
                arguments(CARD + "      - {name: a, key: maybe}", "m.yaml:5: key must be true or false"),
                arguments(
                        CARD + "      - {name: a, type: date, unknown: never}",
                        "m.yaml:5: the unknown value 'never' is not a date"),
                arguments(CARD + "      - {name: a, unknown: null}", "m.yaml:5: the unknown member holds no nulls"),
                arguments(CARD + "      - {name:a}", "m.yaml:5: a key and its value have run together at 'name:'"),
                arguments(CARD + "      - {name: \"a\\0\"}", "m.yaml:5: this text holds NUL"),
                arguments(CARD + "      - {name: a\u0001}", "m.yaml:5: YAML does not allow the character U+0001"),
                arguments(CARD + "      - {name: !a b}", "m.yaml:5: a value that starts with '!'"),
                arguments(CARD + "    title: Other", "m.yaml:5: the key 'title' is already on line 2."),
                arguments(
                        CARD.replace("properties", "propertys"),
                        "m.yaml:3: unknown key 'propertys' in an entity; the nearest is 'properties'."),
                arguments(CARD.replace("    prop", "\tprop"), "Indent with spaces"),
                arguments(
                        CARD + "      - name: a\n        expression: `id`.str.upper()",
                        "Put the whole expression or format in single quotes"),
                arguments(CARD + "    description: ${TEXT}", "m.yaml:5: the variable TEXT is not set."),
                arguments(CARD + "    description: ${TEXT:-none}", "m.yaml:5: ${ starts a variable"),
                arguments(CARD + "---\n" + CARD, "m.yaml:7: 'card' is already among the entities, at m.yaml:2."),
                arguments("sources: [{name: a}]", "m.yaml:1: a source needs exactly one of"),
                arguments(
                        "settings: {result_views: no}\n---\nsettings: {result_views: yes}",
                        "m.yaml:3: result_views has another value at m.yaml:1."),
                arguments("```yaml\n" + CARD + "```", "Remove the Markdown fence"),
                arguments(CARD.replace("title: ", "title:\u00a0"), "no-break spaces"),
                arguments("entities: !!javax.script.ScriptEngineManager []", "is a YAML tag"),
                arguments("entities: !<tag:yaml.org,2002:java.net.URL> x", "is a YAML tag"),
                arguments("entities: !include /etc/hostname", "is a YAML tag"),
                arguments("entities: &self [*self]", "limit of 20 levels"));
    }

    @ParameterizedTest
    @MethodSource("mistakes")
    void oneMistakeGivesOneMessage(String yaml, String message) {
        assertThat(refusal(yaml)).contains(message).hasLineCount(1);
    }

    @Test
    void inputPastALimitIsRefused() {
        StringBuilder bomb = new StringBuilder("a0: &a0 [x, x, x, x, x, x, x, x]\n");
        for (int level = 1; level < 15; level++) {
            bomb.append("a%d: &a%d [%s]\n".formatted(level, level, ("*a" + (level - 1) + ", ").repeat(8)));
        }
        assertThat(refusal(bomb.toString())).contains("limit of 250,000 keys and values");
        assertThat(refusal("[".repeat(100_000))).contains("limit of 20 levels");
        assertThat(refusal("#".repeat(4_000_001))).contains("4,000,000 characters");
        assertThat(refusal(CARD + "      - city\n".repeat(500)))
                .hasLineCount(101)
                .endsWith("more problems than these 100.");
    }

    @Test
    void scalarsStayText() {
        Entity card = model(
                        CARD + "      - {name: no, unknown: 007}\n      - {name: 1.50, type: decimal, unknown: 1.50}")
                .entities()
                .get(0);
        assertThat(card.properties()).extracting(Property::name).containsExactly("id", "no", "1.50");
        assertThat(card.properties()).extracting(Property::unknown).containsExactly(null, "007", "1.5");
    }

    @Test
    void anchorsAndMergeKeysShareSettings() {
        Entity card = model(CARD + "      - &money {name: net, type: decimal, scd: 1}\n      - {<<: *money, name: tax}")
                .entities()
                .get(0);
        assertThat(card.properties(Scd.SCD1)).extracting(Property::name).containsExactly("net", "tax");
    }

    @Test
    void variablesFillScalarsAndAreNeverReadAsYaml() {
        String yaml =
                "# ${UNSET}\nsources: [{name: db, postgres: {host: ${HOST}, port: ${PORT}, database: shop_${STAGE}, user: u}}]\n"
                        + CARD + "    description: ${TEXT} $${HOST}";
        Map<String, String> variables =
                Map.of("HOST", "db", "PORT", "6543", "STAGE", "test", "TEXT", "a\nslug: ${HOST} $1");
        Model model = Plans.plan(Model.EMPTY, List.of(new ModelFile("m.yaml", yaml)), variables)
                .next();
        assertThat(model.sources())
                .containsExactly(new Source.Database(
                        "db", Source.Database.Engine.POSTGRES, "db", 6543, "shop_test", "u", null, null, null));
        assertThat(model.entities().get(0).description()).isEqualTo("a\nslug: ${HOST} $1 ${HOST}");
    }

    @Test
    void nullMarkersSharesAndTablePatternsAreReadAndWrittenBack() {
        Model model = Plans.plan(Model.EMPTY, List.of(new ModelFile("m.yaml", """
                sources:
                  - {name: marked, files: {null_values: [NULL, null, ~, n/a]}}
                  - {name: unmarked, files: {null_values: []}}
                  - {name: shards, kafka: {timezone: Asia/Tokyo}}
                entities:
                  - title: Order
                    properties: [{name: id, key: true}]
                    imports:
                      - {name: daily, source: marked, from: orders.csv, max_shrink: 25%}
                      - {name: live, source: shards, from: orders, tables: [public.orders_*], snapshots: complete}
                """)), Map.of())
                .next();

        assertThat(model.sources())
                .filteredOn(Source.Files.class::isInstance)
                .extracting(source -> ((Source.Files) source).nullValues())
                .containsExactly(List.of("NULL", "null", "~", "n/a"), List.of());
        List<Import> imports = model.entities().get(0).imports();
        assertThat(imports.get(0).maxShrink()).isEqualByComparingTo("0.25");
        assertThat(imports.get(1).tables()).containsExactly("public.orders_*");
        assertThat(imports.get(1).snapshots()).isEqualTo(Import.Snapshots.COMPLETE);
        assertThat(Plans.plan(Model.EMPTY, List.of(new ModelFile("m.yaml", ModelWriter.write(model))), Map.of())
                        .next())
                .isEqualTo(model);
    }

    @Test
    void filesMayRepeatASourceAndBeEmpty() {
        String source = "sources: [{name: up, files: }]\n";
        Plan plan = Plans.plan(
                Model.EMPTY,
                List.of(
                        new ModelFile("a.yaml", source),
                        new ModelFile("b.yaml", source + CARD),
                        new ModelFile("c.yaml", "")),
                Map.of());
        assertThat(plan.next().sources()).hasSize(1);
        assertThat(plan.warnings()).containsExactly("c.yaml:1: the file is empty.");
    }

    @Test
    void oneRefusalListsTheProblemsOfAllFilesInOrder() {
        List<ModelFile> files = List.of(
                new ModelFile("b.yaml", CARD + "      - {name: xmin}\n      - {name: a, scd: 7}"),
                new ModelFile("a.yaml", "entities: [{title: Bare, properties: [{name: a}]}]"));
        assertThatThrownBy(() -> Plans.plan(Model.EMPTY, files, Map.of()))
                .message()
                .matches(
                        "a.yaml:1: 'Bare' has no business key.*\nb.yaml:5: .*system column.*\nb.yaml:6: scd can't be '7'.*");
    }

    @Test
    void namesAreStoredAsTheModelSpellsThem() {
        String loose = shop().replace("via: [region_code]", "via: Region Code")
                .replace("to: region", "to: Sales Region")
                .replace("effective: day", "effective: DAY")
                .replace("city: address.city", "City: address.city")
                .replace("BG_SourceSystem", "bg_sourcesystem")
                .replace(
                        "omit: [first_name, last_name, city, region_code]",
                        "omit: [CITY, Last Name, region-code, first_name]")
                .replace("public.", "");
        assertThat(model(loose)).isEqualTo(model(shop()));
    }

    @Test
    void aMySqlTableIsStoredBare() {
        Model model = model("sources: [{name: db, mysql: {host: h, database: shop, user: u}}]\n" + CARD
                + "    imports: [{name: live, source: db, from: shop.card}]");
        assertThat(model.entities().get(0).imports()).extracting(Import::from).containsExactly("card", "card.csv");
        assertThat(((Source.Database) model.sources().get(0)).port()).isEqualTo(3306);
    }

    @Test
    void anUnstatedScdFollowsTheOtherSideOfARelationship() {
        Entity link = model("""
                entities:
                  - title: Link
                    properties: [{name: a, key: true}, {name: b, key: true}, {name: c}, {name: d}, {name: e, scd: 1}, {name: f}, {name: g}]
                    relationships:
                      - {to: link, role: first, via: [a, c], scd: 0}
                      - {to: link, role: second, via: [f, d]}
                      - {to: link, role: third, via: [d, e]}
                      - {to: link, role: fourth, via: [a, g]}
                """).entities().get(0);
        assertThat(link.relationships())
                .extracting(Relationship::scd)
                .containsExactly(Scd.SCD0, Scd.SCD1, Scd.SCD1, Scd.SCD2);
        assertThat(link.properties(Scd.SCD0)).extracting(Property::name).containsExactly("c");
        assertThat(link.properties(Scd.SCD1)).extracting(Property::name).containsExactly("d", "e", "f");
    }
}
