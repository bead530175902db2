package dev.varve.model.plan;

import static dev.varve.model.plan.Plans.model;
import static dev.varve.model.plan.Plans.plan;
import static dev.varve.model.plan.Plans.shop;
import static dev.varve.model.plan.Plans.shopWith;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.varve.model.Entity;
import dev.varve.model.Import;
import dev.varve.model.Model;
import dev.varve.model.Property;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The ids and the plan's lines for each kind of change to a model. */
class PlannerTest {
    private static final String ID = "{name: id, key: true}";
    private static final String LIVE = "{name: live, source: cdc, from: t}";

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '^', textBlock = """
            name: rating}         | name: rating}\\n      - {name: zip} | false | ADD property customer.zip | no new versions
            \\n      - {name: total, type: decimal} | \\n      - {name: Total, type: decimal} | false | CHANGE property sale.Total | stays as it is
            name: rating}         | name: rating, scd: 1}     | true  | CHANGE property customer.rating    | its children (sale) are folded again
            name: rating}         | name: rating, scd: 1}     | true  | CHANGE property customer.rating    | corrections, only those without an end
            name: rating}         | name: rating, scd: 0}     | true  | CHANGE property customer.rating    | corrections, only those without a start
            total, type: decimal  | total, type: decimal, scd: 1 | true | CHANGE property sale.total       | each key keeps one row
            first_name, scd: 1    | first_name                | false | CHANGE property customer.first_name | past changes become versions
            first_name, scd: 1    | first_name, scd: 0        | false | CHANGE property customer.first_name | keep their surrogate keys
            total, type: decimal  | total                     | false | CHANGE property sale.total         | converted in place
            total, type: decimal  | total, type: integer      | false | CHANGE property sale.total         | no stored values
            ^" "^                 | ^", "^                    | false | CHANGE property customer.full_name | varve reprocess
            unknown: Nowhere      | unknown: n/a              | false | CHANGE property customer.city      | only the unknown member
            effective: day        | effective: day\\n    deletes: ignore | true | CHANGE entity sale        | versions can go
            slug: region          | slug: region\\n    deletes: ignore | false | CHANGE entity region       | keep their surrogate keys
            deletes: ignore       | deletes: mark             | true  | CHANGE entity customer             | versions can go
            effective: day        | ^^                        | false | CHANGE entity sale                 | each new version of a parent starts
            via: [customer_id]    | via: [customer_id], scd: 1 | false | CHANGE relationship sale.customer_sk | valid at day
            via: [region_code]    | via: [city]               | true  | CHANGE relationship customer.region_home_sk | passes versions on
            - {to: region, role: home, via: [region_code]} | ^^ | true | REMOVE relationship customer.region_home_sk | versions can go
            - {to: customer, via: [customer_id]} | ^^         | false | REMOVE relationship sale.customer_sk | its column is dropped
            action: reject        | action: fail              | false | CHANGE rule customer.has_city      | from now on
            city: address.city    | city: address.town        | false | CHANGE import customer.live        | varve reprocess
            mode: update          | mode: insert              | false | CHANGE import customer.ratings     | the next files
            sha256                | md5                       | false | CHANGE settings                    | row hashes
            host: db              | host: db2                 | false | CHANGE source shop                 | from now on
            """)
    void oneEditIsOneChange(String text, String replacement, boolean force, String subject, String effect) {
        assertThat(plan(model(shop()), shopWith(text, replacement)).changes())
                .singleElement()
                .satisfies(change -> {
                    assertThat(change.sign() + " " + change.subject()).isEqualTo(subject);
                    assertThat(change.effect()).contains(effect);
                    assertThat(change.needsForce()).isEqualTo(force);
                });
    }

    /** A file with {@code mode: update} no longer counts for a key that was deleted, so its version goes. */
    @ParameterizedTest
    @CsvSource({"2, true", "1, false"})
    void markingDeletesNeedsForceWhereThereAreVersions(int scd, boolean force) {
        String yaml = "entities: [{title: e, scd: %d, deletes: %s, properties: [{name: id, key: true}, {name: a}]}]";

        assertThat(plan(model(yaml.formatted(scd, "ignore")), yaml.formatted(scd, "mark"))
                        .needsForce())
                .isEqualTo(force);
    }

    @Test
    void aRelationshipUnderAnotherRoleKeepsItsVersions() {
        Plan plan = plan(model(shop()), shopWith("role: home", "role: main"));
        assertThat(plan.changes())
                .extracting(PlannedChange::sign)
                .containsExactly(PlannedChange.Sign.ADD, PlannedChange.Sign.REMOVE);
        assertThat(plan.needsForce()).isFalse();
    }

    @Test
    void whatTheFilesDoNotNameStays() {
        Model shop = model(shop()).withVersion(7).withLastId(100);
        Model next = plan(shop, entity(ID, "")).next();
        assertThat(next.version()).isEqualTo(8);
        assertThat(next.settings()).isEqualTo(shop.settings());
        assertThat(next.sources()).startsWith(shop.sources().get(0)).hasSize(6);
        assertThat(next.entities().subList(0, 3)).isEqualTo(shop.entities());
        assertThat(List.of(
                        e(next).id(),
                        e(next).keys().get(0).id(),
                        e(next).imports().get(0).id(),
                        next.lastId()))
                .containsExactly(101, 102, 103, 103);
    }

    /** The first model's properties have the ids 3 and 4, and the next free one is 6. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {name: b}, {name: A}                       | 4 3   | false
            {name: c, was: a}, {name: b}               | 3 4   | false
            {name: c, was: a}, {name: b}, {name: a}    | 3 4 6 | false
            {name: b, was: a}, {name: a, was: b}       | 3 4   | false
            {name: b, was: a}, {name: c, was: b}       | 3 4   | false
            {name: a}, {name: b, was: a}               | 3 4   | false
            {name: a, was: gone}, {name: b}            | 3 4   | false
            {name: c}, {name: b}                       | 6 4   | true
            {name: a, type: date}, {name: b}           | 6 4   | false
            """)
    void propertiesKeepTheirIdsAndWasMayStay(String properties, String ids, boolean force) {
        String yaml = entity(ID + ", " + properties, "");
        Plan plan = plan(model(entity(ID + ", {name: a}, {name: b}", "")), yaml);
        assertThat(e(plan.next()).properties().stream()
                        .skip(1)
                        .map(Property::id)
                        .map(String::valueOf))
                .containsExactly(ids.split(" ", -1));
        assertThat(plan.needsForce()).isEqualTo(force);
        assertThat(plan(plan.next(), yaml).changes()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '^', textBlock = """
            {name: a, key: true, type: integer}        | {name: a, key: true, type: decimal}        | true
            {name: a, key: true}                       | {name: b, key: true, was: a}               | true
            {name: a, key: true}                       | {name: a, key: true, type: integer}        | true
            {name: a, key: true, type: date}           | {name: a, key: true, type: timestamp}      | false
            {name: a, key: true}, {name: b}            | {name: a, key: true}, {name: b, key: true} | false
            {name: a, key: true}, {name: b, key: true} | {name: b, key: true}, {name: a, key: true} | false
            {name: a}, {name: k, key: true, expression: '`a`+" "'} | {name: b, was: a}, {name: k, key: true, expression: '`b` + " " # pad'} | true
            {name: a}, {name: k, key: true, expression: '`a`+" "'} | {name: a}, {name: k, key: true, expression: '`a`+""'}  | false
            {name: a}, {name: k, key: true, expression: '`a`'}     | {name: a, type: integer}, {name: k, key: true, expression: '`a`'} | false
            {name: a}, {name: k, key: true, expression: '`a`'}     | {name: a, expression: '"x"'}, {name: k, key: true, expression: '`a`'} | false
            """)
    void historySurvivesOnlyWhileRowsKeepTheirKeys(String before, String after, boolean survives) {
        Model current = model(entity(before, LIVE)).withStreamJobs(() -> 9);
        Plan plan = plan(current, entity(after, LIVE));
        Import live = e(plan.next()).imports().get(0);
        assertThat(plan.needsForce()).isEqualTo(!survives);
        assertThat(e(plan.next()).id() == e(current).id()).isEqualTo(survives);
        assertThat(live.id() <= current.lastId()).isEqualTo(survives);
        assertThat(live.streamJob()).isEqualTo(survives ? 9 : 0);
    }

    /** The first model has the stream 3 with job 1 and the implicit import 4. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '^', textBlock = """
            {name: renamed, source: cdc, from: t}                            | renamed 3 1, upload 4 0
            {name: upload, source: cdc, from: t}                             | upload 3 1, upload2 4 0
            {name: live, source: cdc, from: u}                               | live 3 1, upload 4 0
            {name: other, source: cdc, from: u}                              | other 5 2, upload 4 0
            {name: live, source: up, from: t}                                | live 4 0
            {name: a, source: up, from: a}, {name: upload, source: up, from: b} | a 4 0, upload 5 0
            ^^                                                               | upload 4 0
            """)
    void importsKeepTheirIdsAndJobs(String imports, String expected) {
        AtomicLong jobs = new AtomicLong();
        Model current = model(entity(ID, LIVE)).withStreamJobs(jobs::incrementAndGet);
        Plan plan = plan(current, entity(ID, imports));
        assertThat(e(plan.next().withStreamJobs(jobs::incrementAndGet)).imports())
                .map(anImport -> anImport.name() + " " + anImport.id() + " " + anImport.streamJob())
                .containsExactly(expected.split(", ", -1));
        assertThat(plan.changes()).isNotEmpty().noneMatch(PlannedChange::needsForce);
    }

    @Test
    void theImplicitImportTakesOverFromTheFirstFileImport() {
        Model current = model(entity(ID, "{name: a, source: up, from: a}, {name: b, source: up, from: b}"));
        assertThat(e(plan(current, entity(ID, "")).next()).imports())
                .singleElement()
                .satisfies(anImport -> {
                    assertThat(anImport.source()).isNull();
                    assertThat(anImport.id())
                            .isEqualTo(e(current).imports().get(0).id());
                });
    }

    @Test
    void aSourceThatTurnsIntoAStreamRenewsTheImportsOfEntitiesOutsideTheFiles() {
        Model current = model(entity(ID, "{name: a, source: up, from: a}"));
        Model next =
                plan(current, "sources: [{name: up, kafka: {format: json}}]").next();
        assertThat(e(next).imports())
                .map(anImport -> anImport.name() + " " + anImport.id())
                .containsExactly("a 4", "upload 3");
    }

    @Test
    void deletingNeedsForceAndLeavesTheSources() {
        Model shop = model(shop());
        Plan plan = Planner.delete(shop, "sale");
        assertThat(plan.next().entities()).extracting(Entity::slug).containsExactly("region", "customer");
        assertThat(plan.next().sources()).isEqualTo(shop.sources());
        assertThat(plan.changes()).singleElement().matches(PlannedChange::needsForce);
        assertThatThrownBy(() -> Planner.delete(shop, "customer")).hasMessageContaining("sale (customer_sk)");
        assertThatThrownBy(() -> Planner.delete(shop, "sales")).hasMessageContaining("Did you mean 'sale'?");
    }

    @Test
    void onlyASourceThatNoImportReadsCanBeRemoved() {
        Model model = model(entity(ID, LIVE));
        Plan plan = Planner.removeSource(model, model.source("up").orElseThrow());

        assertThat(plan.next().sources()).containsExactly(model.source("cdc").orElseThrow());
        assertThat(plan.changes()).extracting(PlannedChange::subject).containsExactly("source up");
        assertThatThrownBy(() -> Planner.removeSource(model, model.source("cdc").orElseThrow()))
                .hasMessageContaining("e.live");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '^', textBlock = """
            {name: id, key: true}                              | ^^       | without an offset in Europe/Oslo
            {name: id, key: true}, {name: at, type: timestamp} | ^^       | counts as a change; to bring the zone to the past, run 'varve reprocess'
            {name: id, key: true}                              | time: at | in e, stored rows keep the dates
            """)
    void anotherTimezoneSaysWhatItDoesToHistory(String properties, String options, String effect) {
        String before = entity(properties, "{name: live, source: cdc, from: t, " + options + "}");
        String after = before.replace("format: debezium", "format: debezium, timezone: Europe/Oslo");
        assertThat(plan(model(before), after).changes()).singleElement().satisfies(change -> {
            assertThat(change.effect()).contains(effect);
            assertThat(change.needsForce()).isFalse();
        });
    }

    @Test
    void adviceIsGivenOnlyWhenItsEntityIsNewOrChanged() {
        String mixed = entity(ID + ", {name: a, scd: 1}, {name: b}", LIVE);
        Model current = model(mixed).withStreamJobs(() -> 9);

        assertThat(plan(Model.EMPTY, mixed).warnings())
                .singleElement()
                .asString()
                .contains("mixed historization");
        assertThat(plan(current, mixed).warnings()).isEmpty();
        assertThat(plan(current, mixed + "  - {title: f, properties: [" + ID + "]}")
                        .warnings())
                .isEmpty();
        assertThat(plan(current, mixed.replace("{name: b}", "{name: b}, {name: c}"))
                        .warnings())
                .hasSize(1);
    }

    @Test
    void aHierarchyCanBeDeleted() {
        Model staff = model(entity(ID + ", {name: boss}", "") + "    relationships: [{to: e, role: boss, via: boss}]");
        assertThat(Planner.delete(staff, "e").next().entities()).isEmpty();
    }

    private static String entity(String properties, String imports) {
        return """
                sources: [{name: cdc, kafka: {format: debezium}}, {name: up, files: {}}]
                entities:
                  - title: e
                    properties: [%s]
                    imports: [%s]
                """.formatted(properties, imports);
    }

    private static Entity e(Model model) {
        return model.entity("e").orElseThrow();
    }
}
