package dev.varve.events;

import static dev.varve.events.Fixtures.change;
import static dev.varve.events.Fixtures.debezium;
import static dev.varve.events.Fixtures.plain;
import static dev.varve.events.Fixtures.read;
import static dev.varve.events.Fixtures.reason;
import static dev.varve.events.Fixtures.record;
import static dev.varve.events.Fixtures.row;
import static dev.varve.events.Fixtures.text;
import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.mapping.row.RowErrors;
import dev.varve.mapping.row.SourceInput;
import dev.varve.model.Mapping;
import dev.varve.model.Source;
import dev.varve.model.value.ValueText;
import dev.varve.model.value.ValueType;
import java.util.List;
import org.junit.jupiter.api.Test;

class NestedValuesTest {
    private static final Source.Topics IN_OSLO =
            new Source.Topics("cdc", Source.Topics.Format.JSON, null, null, null, null, "Europe/Oslo");

    @Test
    void aMemberThatAStatedColumnLacksIsNullAndOneOfAnUnstatedColumnIsUnstated() {
        assertThat(List.of(
                        "{'a':{'b':[1]}}",
                        "{'a':'{\\'b\\': [2]}'}",
                        "{'a':{'b':[]}}",
                        "{'a':{}}",
                        "{'a':null}",
                        "{'c':1}",
                        "{'a':'__debezium_unavailable_value'}"))
                .map(json -> text(row(json), "a.b.0"))
                .containsExactly("1", "2", null, null, null, ValueText.UNSTATED, ValueText.UNSTATED);
    }

    @Test
    void anErrorNamesTheMember() {
        assertThat(read(row("{'a':{'n':'x'}}"), Mapping.Column.named("a.n"), ValueType.INTEGER))
                .isEqualTo("!column a.n: 'x' is not an integer");
        assertThat(text(row("{'a':'n/a'}"), "a.n")).startsWith("!column a.n can't be read: 'n/a' is no valid JSON");
    }

    @Test
    void aColumnOrAnAliasOfThatNameGoesFirst() {
        assertThat(text(row("{'a':{'b':1},'a.b':2}"), "a.b")).isEqualTo("2");

        EventRow own = row("{'home':{'city':'own','zip':'own'},'home_2':{'city':'second'}}");
        EventRow joined = own.joined("home", row("{'city':'Oslo','geo':{'lat':59.9}}"));
        List<String> names = List.of("home.city", "home.zip", "home.geo.lat", "home_2.city");
        assertThat(names).map(name -> text(joined, name)).containsExactly("Oslo", ValueText.UNSTATED, "59.9", "second");
        assertThat(names).map(name -> text(own.joined("home", null), name)).containsExactly(null, null, null, "second");
    }

    @Test
    void ofAlternativesTheFirstThatIsThereCounts() {
        Mapping.Column column = Mapping.Column.named("a.new").orElse(List.of("a.old", "flat"));
        assertThat(List.of("{'a':{'new':null,'old':1}}", "{'a':{'old':2}}", "{'a':{},'flat':3}", "{'a':{}}"))
                .map(json -> read(row(json), column, ValueType.TEXT))
                .containsExactly(null, "2", "3", null);
    }

    @Test
    void aFormerNameStandsInForAMemberOfAStructButNotOfJsonText() {
        List<EventRow> rows = List.of(
                declared("'type':'struct','fields':[{'field':'old','type':'string'}]", "{'old':'x'}"),
                declared("'type':'string','name':'io.debezium.data.Json'", "'{\\'old\\':\\'x\\'}'"));
        SourceInput input = new SourceInput(Mapping.Column.named("a.new"), ValueType.TEXT, List.of("a.old"), false);
        assertThat(new EventRows(rows).read(input, new RowErrors())).containsExactly("x", null);
    }

    @Test
    void aMemberKeepsTheTypeOfItsSchemaAlsoInAStoredRow() {
        EventRow row = declared("""
                'type':'array','items':{'type':'struct','fields':[
                  {'field':'utc','type':'int64','name':'org.apache.kafka.connect.data.Timestamp'},
                  {'field':'local','type':'int64','name':'io.debezium.time.Timestamp'}]}""", "[{'utc':0,'local':0}]");
        EventRow stored = EventRow.fromBytes(row.toBytes());
        EventRows rows = new EventRows(List.of(row, stored), IN_OSLO);

        assertThat(stored).isEqualTo(row);
        assertThat(rows.read(Mapping.Column.named("a.0.utc"), ValueType.TIMESTAMP, new RowErrors()))
                .containsOnly("1970-01-01 00:00:00");
        assertThat(rows.read(Mapping.Column.named("a.0.local"), ValueType.TIMESTAMP, new RowErrors()))
                .containsOnly("1969-12-31 23:00:00");
    }

    @Test
    void anObjectInsideAStringIsThatObject() {
        String quoted = "'{\\'id\\': 1, \\'a\\': {\\'b\\': \\'ø\\'}}'";
        String wrapped = "{'schema':{'type':'string','name':'io.debezium.data.Json'},'payload':" + quoted + "}";
        for (EventDecoder decoder : List.of(plain(), debezium())) {
            assertThat(List.of(quoted, wrapped, wrapped))
                    .map(value -> change(decoder, record("'1'", value)).after())
                    .containsOnly(row("{'id':1,'a':{'b':'ø'}}"));
            assertThat(reason(decoder, record(null, "'{\\'id\\':'"))).contains("not valid JSON");
            assertThat(reason(decoder, record(null, "'[1]'"))).contains("a bare string");
        }
    }

    /** A row whose schema declares the one column {@code a}. */
    private static EventRow declared(String schema, String value) {
        String json = "{'schema':{'type':'struct','fields':[{'field':'a',%s}]},'payload':{'a':%s}}";
        return change(plain(), record(null, json.formatted(schema, value))).after();
    }
}
