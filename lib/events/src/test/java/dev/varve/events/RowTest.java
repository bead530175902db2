package dev.varve.events;

import static dev.varve.events.Fixtures.row;
import static dev.varve.events.Fixtures.text;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.mapping.row.RowErrors;
import dev.varve.model.Mapping;
import dev.varve.model.value.ValueText;
import dev.varve.model.value.ValueType;
import java.util.List;
import org.junit.jupiter.api.Test;

class RowTest {
    @Test
    void aColumnIsFoundExactlyElseByItsDatabaseName() {
        EventRow row = row("{'Shop Name':'a','City':'b','city':'c'}");
        assertThat(text(row, "shop_name")).isEqualTo("a");
        assertThat(text(row, "City")).isEqualTo("b");
        assertThat(text(row, "CITY")).startsWith("!the columns 'City' and 'city' each match CITY");
    }

    @Test
    void eachRowTakesTheFirstAlternativeThatItHas() {
        EventRows rows = new EventRows(List.of(
                row("{'old':1}"), row("{'old':2,'new':3}"), row("{'new':null}"), row("{}"), row("{'old':'x'}")));
        RowErrors errors = new RowErrors();
        assertThat(rows.read(new Mapping.Column(List.of("new", "old"), null, null, null), ValueType.INTEGER, errors))
                .containsExactly("1", "3", null, ValueText.UNSTATED, null);
        assertThat(errors.byRow()).containsOnlyKeys(4).containsValue("column old: 'x' is not an integer");
    }

    @Test
    void aFieldThatFlatteningAddedIsFoundOnlyByItsOwnName() {
        EventRow row = row("{'__table':'shop'}");
        assertThat(text(row, "table")).isEqualTo(ValueText.UNSTATED);
        assertThat(text(row, "__table")).isEqualTo("shop");
    }

    @Test
    void aPlaceholderIsThereButNotStated() {
        EventRow row = row("{'a':null,'b':'__debezium_unavailable_value'}");
        assertThat(List.of("a", "b", "c"))
                .map(Mapping.Column::named)
                .map(row::has)
                .containsExactly(true, true, false);
        assertThat(List.of("a", "b", "c"))
                .map(Mapping.Column::named)
                .map(row::states)
                .containsExactly(true, false, false);
    }

    @Test
    void whatIsNotStatedIsFilledFromTheEarlierRow() {
        EventRow earlier = row("{'a':1,'b':2,'c':3}");
        assertThat(row("{'a':null,'b':'__debezium_unavailable_value','c':4}").filledFrom(earlier))
                .isEqualTo(row("{'a':null,'b':2,'c':4}"));
        assertThat(row("{'b':'__debezium_unavailable_value','d':5}").filledFrom(earlier))
                .isEqualTo(row("{'b':2,'d':5,'a':1,'c':3}"));
    }

    @Test
    void aPartnersColumnsAreKnownByItsAlias() {
        EventRow joined = row("{'id':1,'home_city':'own'}")
                .joined("home", row("{'id':2,'City':'Oslo','zip':'0150'}"))
                .joined("work", null);
        for (EventRow row : List.of(joined, EventRow.fromBytes(joined.toBytes()))) {
            assertThat(List.of("id", "home.id", "home.city", "Home City", "home_zip", "work.city", "work_city"))
                    .map(name -> text(row, name))
                    .containsExactly("1", "2", "Oslo", "own", "0150", null, null);
            assertThat(text(row, "work")).isEqualTo(ValueText.UNSTATED);
        }
        assertThat(text(row("{'home_city':'own'}").joined("home", null), "home.city"))
                .isNull();
    }

    @Test
    void equalKeysHaveOneIdentity() {
        assertThat(row("{'a':1,'b':'x'}").identity())
                .isEqualTo(row("{'b':'x','a':1}").identity());
        assertThat(List.of("{'a':'1','b':null}", "{'a':'1','b':'null'}", "{'a':'1\\',null'}", "{'a':'\\u0000'}"))
                .map(key -> row(key).identity())
                .doesNotHaveDuplicates()
                .allMatch(identity -> ValueText.storable(identity).equals(identity));
    }

    @Test
    void aStoredRowHoldsItsTextsPlainly() {
        EventRow row = row(
                "{'city':'Zürich \\'東京\\' 😀','n':1,'list':[1],'gone':null,'notes':'__debezium_unavailable_value'}");
        assertThat(EventRow.fromBytes(row.toBytes())).isEqualTo(row);
        assertThat(row.toBytes()).containsSequence("Zürich \"東京\" 😀".getBytes(UTF_8));
    }

    @Test
    void brokenTextStaysAnErrorWhenStored() {
        EventRow stored =
                EventRow.fromBytes(row("{'nul':'\\u0000','half':'a\\ud83d'}").toBytes());
        assertThat(text(stored, "nul")).startsWith("!").contains("NUL");
        assertThat(text(stored, "half")).startsWith("!");
    }
}
