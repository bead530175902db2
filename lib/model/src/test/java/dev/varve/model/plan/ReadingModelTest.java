package dev.varve.model.plan;

import static dev.varve.model.plan.Plans.model;
import static dev.varve.model.plan.Plans.plan;
import static dev.varve.model.plan.Plans.refusal;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.varve.model.Import;
import dev.varve.model.Model;
import dev.varve.model.file.ModelWriter;
import dev.varve.model.json.Json;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The validation and the plans of entities that read entities. Each case replaces some text of one model. */
class ReadingModelTest {
    private static final String INPUTS = """
            sources: [{name: core, entities: {}}, {name: bus, kafka: {}}]
            entities:
              - title: CRM Customer
                properties: [{name: id, type: integer, key: true}, {name: email}, {name: Since, type: date}, {name: note}]
              - title: erp
                properties: [{name: no, type: decimal, key: true}, {name: mail}, {name: seen, type: timestamp}, {name: ok, type: boolean}]
            """;
    private static final String ALL = INPUTS + """
              - title: customer
                properties: [{name: id, type: integer, key: true}, {name: email}, {name: since, type: timestamp}]
                imports:
                  - name: merged
                    source: core
                    from: CRM Customer
                    joins: [{from: erp, as: e, left: id, right: NO, type: full}]
                    where: '`e.ok` != "false"'
                    mappings: {email: {expression: '`email`.fillna(`e.mail`)'}}
              - {title: mart, properties: [{name: id, key: true}], imports: [{name: main, source: core, from: customer}]}
            """;
    private static final Model CURRENT = model(ALL);

    @Test
    void titlesBecomeSlugsAndTheExportChangesNothing() {
        assertThat(merged(CURRENT).sideNames()).containsExactly("crm_customer", "erp");
        assertThat(plan(CURRENT, ALL).changes()).isEmpty();
        assertThat(plan(CURRENT, ModelWriter.write(CURRENT)).changes()).isEmpty();
        assertThat(model(ModelWriter.write(CURRENT))).isEqualTo(CURRENT);
        assertThat(Json.read(Json.write(CURRENT), Model.class)).isEqualTo(CURRENT);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '^', textBlock = """
            from: CRM Customer | from: crm_custmer        | :12: there is no entity 'crm_custmer'. Did you mean 'crm_customer'?
            from: erp          | from: sap_debitor        | :13: there is no entity 'sap_debitor'.
            left: id           | left: idd                | :13: the join e reads 'idd', which is no property of crm_customer. Did you mean 'id'?
            right: NO          | right: surrogate         | reads 'e.surrogate', which is no property of erp. Name one of no, mail, seen, ok.
            left: id           | left: E.no               | this reads 'e', which is not joined yet
            left: id           | left: e.no               | this reads 'e', which is not joined yet
            left: id, right: NO | left: since, right: seen | compares crm_customer.Since, which is date, with erp.seen, which is timestamp, and those are never equal
            right: NO          | right: ok                | never equal
            type: full}]       | type: full}, {from: erp, as: f, left: [id, e.mail], right: [no, mail]}] | from both crm_customer and erp
            `e.ok`             | `ok`                     | :14: where reads 'ok', which is no property of crm_customer. Did you mean 'e.ok'?
            `e.mail`           | `x.mail`                 | Nor has the import a join with the alias 'x'
            {name: since, type: timestamp} | {name: seen} | no mapping for 'seen', and crm_customer has no property of that name. Did you mean 'e.seen'? An import's `mappings`
            since, type: timestamp | since, type: integer | since is integer, and reads crm_customer.Since, which is date. No such value converts
            mappings: {        | mappings: {since: e.ok,  | No such value converts
            mappings: {        | mappings: {since: id,    | No such value converts
            mappings: {        | mappings: {BG_SourceSystem: origin, | the property BG_SourceSystem reads 'origin'
            mappings: {        | mappings: {since: {column: id, unit: s}, | unit is not for an import that reads entities
            mappings: {        | mappings: {id: {column: id, scale: 2},   | scale is not for an import that reads entities
            from: customer}    | from: customer, mappings: {BG_SourceSystem: {column: id, aggregate: max}}} | aggregate is not for
            from: customer}    | from: customer, mode: insert}     | mode is not for an import that reads entities. Remove it: keys
            from: customer}    | from: customer, clear: true}      | clear is not for
            from: customer}    | from: customer, max_shrink: 0.5}  | max_shrink is not for
            from: customer}    | from: customer, distinct: true}   | distinct is not for
            from: customer}    | from: customer, time: since}      | time is not for
            from: customer}    | from: customer, bad_rows: reject} | bad_rows is not for
            from: customer}    | from: customer, deduplicate: {order_by: [id]}} | keep one of them with `where`
            from: customer}    | from: customer, tables: [a.b]}    | tables is for topics
            from: customer}    | from: customer, snapshots: complete} | snapshots is for topics
            source: core, from: customer} | source: bus, from: a, joins: [{from: b, as: b, left: id, right: id, type: full}]} | the type full is for a source of entities, which 'bus' is not
            from: customer}    | from: mart}              | :16: mart reads itself, which is a cycle: mart -> mart.
            title: erp         | title: erp\\n    imports: [{name: back, source: core, from: mart, mappings: {no: id}, omit: [mail, seen, ok]}] | cycle: mart -> customer -> erp -> mart (mart reads customer, customer reads erp, erp reads mart). Take out
            title: erp         | title: erp\\n    relationships: [{to: mart, via: [mail]}] | customer reads erp, erp refers to mart). Remove one relationship, such as that of erp to mart
            """)
    void aMistakeIsRefusedOnceWithItsPlaceAndRemedy(String text, String replacement, String message) {
        assertThat(refusal(with(ALL, text, replacement))).contains(message).hasLineCount(1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '^', textBlock = """
            {name: since, type: timestamp} | {name: E Seen, type: timestamp}
            {name: since, type: timestamp} | {name: loud, expression: '`email`.str.upper()'}
            mappings: {                    | mappings: {since: {column: [begun, e.seen]},
            mappings: {                    | mappings: {id: e.no, since: note,
            left: id                       | left: note
            title: mart,                   | title: mart, relationships: [{to: mart, role: up, via: [id]}],
            """)
    void whatCanWorkIsTaken(String text, String replacement) {
        assertThat(plan(Model.EMPTY, with(ALL, text, replacement)).warnings()).isEmpty();
    }

    @Test
    void aTimestampThatIsReadAsADateGetsAWarning() {
        String yaml = with(ALL, "{name: since, type: timestamp}", "{name: e_seen, type: date}");

        assertThat(plan(Model.EMPTY, yaml).warnings())
                .singleElement()
                .asString()
                .contains("time of day is rejected");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '^', textBlock = """
            ^, {name: Since, type: date}^ | ^^ | customer reads crm_customer.Since (the property since of its import 'merged'), so that can't be dropped
            ^, {name: ok, type: boolean}^ | ^^ | customer reads erp.ok (where of its import 'merged'), so that can't be dropped
            {name: mail} | {name: post, was: mail} | which is being renamed to 'post'. Let customer read 'e.post' there
            name: no,    | name: nr, was: no,      | customer reads erp.no (the join e of its import 'merged'), which is being renamed
            Since, type: date | Since, type: boolean | No such value converts
            """)
    void anInputKeepsWhatItsReadersRead(String text, String replacement, String message) {
        assertThat(refusal(CURRENT, with(INPUTS, text, replacement)))
                .startsWith("customer (applied earlier, not in these files): ")
                .contains(message);
    }

    @Test
    void aPropertyIsDroppedOrRenamedTogetherWithItsUse() {
        String dropped = with(with(ALL, ", {name: Since, type: date}", ""), ", {name: since, type: timestamp}", "");
        String renamed =
                with(with(ALL, "name: Since", "name: begun, was: Since"), "name: since", "name: begun, was: since");

        assertThat(plan(CURRENT, dropped).changes())
                .map(PlannedChange::subject)
                .containsExactly("property crm_customer.Since", "property customer.since");
        assertThat(plan(CURRENT, renamed).changes())
                .map(PlannedChange::subject)
                .containsExactly("property crm_customer.begun", "property customer.begun");
    }

    @Test
    void anInputIsDeletedOnlyAfterItsReaders() {
        assertThatThrownBy(() -> Planner.delete(CURRENT, "erp"))
                .hasMessageContaining("while another entity reads it: customer (its import merged)");

        Model left = CURRENT;
        for (String slug : new String[] {"mart", "customer", "erp"}) {
            left = Planner.delete(left, slug).next();
        }
        assertThat(left.entities()).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '^', textBlock = """
            `e.mail`)       | `note`)               | false | import customer.merged: | applies to the whole past
            != "false"      | == "true"             | false | import customer.merged: | that flows on into mart
            type: full      | type: inner           | false | import customer.merged: | applies to the whole past
            mappings: {     | mappings: {id: e.no,  | false | import customer.merged: | applies to the whole past
            since, type: timestamp} | since, type: timestamp}, {name: note} | false | property customer.note | filled for the whole past by the import merged; its past changes become versions
            since, type: timestamp} | since}        | false | property customer.since | the whole past of the import merged is derived again
            {name: since, type: timestamp} | {name: note, was: since} | false | inputs of customer.merged | the property note now reads crm_customer.note
            title: mart,    | title: mart, rules: [{name: r, check: '`id` != ""'}], | false | rule mart.r | applies to the whole past
            ^, imports: [{name: main, source: core, from: customer}]^ | ^^ | false | - import mart.main | the history that it brought stays; it stops following customer
            Since, type: date | Since, type: timestamp | false | inputs of customer.merged: crm_customer.Since becomes timestamp | that flows on into mart
            {name: mail}    | {name: mail, scd: 1}  | true  | inputs of customer.merged: erp.mail gets scd 1 | applies to the whole past
            title: erp      | title: erp\\n    deletes: ignore | true | inputs of customer.merged | erp gets deletes: ignore
            {name: mail}    | {name: mail, key: true} | true | inputs of customer.merged | erp starts empty with its new business key
            {name: mail}    | {name: mail}, {name: post, was: mail} | false | inputs of customer.merged | now reads erp.mail, which is not the property that was erp.mail
            """)
    void thePlanSaysWhatHappensToThePast(String text, String replacement, boolean force, String line, String effect) {
        Plan plan = plan(CURRENT, with(ALL, text, replacement));

        assertThat(plan.changes())
                .map(change -> change.text(false))
                .anySatisfy(change -> assertThat(change).contains(line, effect));
        assertThat(plan.changes().stream().map(PlannedChange::effect).collect(Collectors.joining()))
                .doesNotContain("reprocess");
        assertThat(plan.needsForce()).isEqualTo(force);
        assertThat(merged(plan.next()).id()).isEqualTo(merged(CURRENT).id());
        assertThat(merged(plan.next()).formerColumns()).isEmpty();
    }

    @Test
    void aChangeThatNoReaderSeesNamesNone() {
        assertThat(plan(CURRENT, with(INPUTS, "{name: note}", "{name: note, scd: 1}"))
                        .changes())
                .map(PlannedChange::subject)
                .containsExactly("property crm_customer.note");
    }

    @Test
    void anImportThatMovesBetweenEntitiesAndTopicsIsANewOne() {
        Plan there = plan(CURRENT, with(ALL, "source: core, from: customer", "source: bus, from: customer"));

        for (Plan plan : new Plan[] {there, plan(there.next(), ALL)}) {
            assertThat(plan.changes())
                    .map(change -> change.sign() + " " + change.subject())
                    .containsExactly("ADD import mart.main", "REMOVE import mart.main");
        }
    }

    @Test
    void aCycleOfRelationshipsNamesTheWayRound() {
        assertThat(refusal("""
                        entities:
                          - {title: staff, properties: [{name: id, key: true}, {name: at}], relationships: [{to: store, via: [at]}]}
                          - {title: store, properties: [{name: id, key: true}, {name: boss}], relationships: [{to: staff, via: [boss]}]}
                        """))
                .contains("cycle: store -> staff -> store", "a third entity, such as store_staff, that reads store");
    }

    private static Import merged(Model model) {
        return model.entity("customer").orElseThrow().imports().get(0);
    }

    private static String with(String yaml, String text, String replacement) {
        assertThat(yaml).containsOnlyOnce(text);
        return yaml.replace(text, replacement.replace("\\n", "\n"));
    }
}
