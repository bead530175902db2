package dev.varve.importworker.file;

import static dev.varve.importworker.file.TestImport.CITY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class NestedFileTest {
    @Test
    void keysJoinsAndSortingReadNestedValues() {
        TestImport people = new TestImport(7, CITY, """
                mappings: {id: who.id, city: at.address.city}, deduplicate: {order_by: [meta.rev desc]},
                joins: [{from: places.jsonl, as: at, left: refs.0, right: code.n}]""".replace('\n', ' '));
        people.load(1, json("""
                {'who':{'id':1},'refs':[7],'meta':{'rev':9}}
                {'who':{'id':1},'refs':[8],'meta':{'rev':10}}
                {'who':{'id':2},'refs':[],'meta':null,'at':{'address':{'city':'own'}}}"""), json("""
                {'code':{'n':7},'address':{'city':'Oslo'}}
                {'code':{'n':8},'address':{'city':'Rome'}}"""));

        assertThat(people.staged()).containsExactlyInAnyOrder("1|Rome", "2|null");
    }

    @Test
    void aFilterReadsNestedValues() {
        TestImport people = new TestImport(7, CITY, "where: '`tags.0` == \"a\"'")
                .load(1, json("{'id':1,'city':'Oslo','tags':['a']}\n{'id':2,'city':'Rome','tags':[]}"));

        assertThat(people.staged()).contains("1|Oslo").doesNotContain("2|Rome");
    }

    @Test
    void aParentThatIsNoObjectMakesABadRow() {
        TestImport people = new TestImport(7, CITY, "mappings: {city: address.city}, bad_rows: reject")
                .load(1, json("{'id':1,'address':'n/a'}\n{'id':2,'address':{'city':'Oslo'}}\n{'id':3}"));

        assertThat(people.staged()).containsExactly("KEPT 1", "2|Oslo", "3|null");
        assertThat(people.rejects()).singleElement().asString().contains("column address.city can't be read: 'n/a'");
    }

    @Test
    void aMemberThatNoRowHasIsAMissingColumnUnlessItsParentIsAlwaysNull() {
        TestImport people = new TestImport(7, CITY, "mappings: {city: address.cty}");
        String file = json("{'id':1,'address':{'city':'Oslo'}}");

        assertThatThrownBy(() -> people.load(1, file)).hasMessageContaining("has no column 'address.cty'");
        assertThat(people.preview(Duration.ofMinutes(1), file).missing().get(0).message())
                .endsWith("Did you mean 'address.city'?");
        assertThat(people.load(1, json("{'id':1,'address':null}")).staged()).containsExactly("1|null");
    }

    private static String json(String text) {
        return text.replace('\'', '"');
    }
}
