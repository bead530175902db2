package dev.varve.events;

import static dev.varve.events.Fixtures.NEW_YEAR;
import static dev.varve.events.Fixtures.PRODUCED;
import static dev.varve.events.Fixtures.SOURCE;
import static dev.varve.events.Fixtures.change;
import static dev.varve.events.Fixtures.debezium;
import static dev.varve.events.Fixtures.envelope;
import static dev.varve.events.Fixtures.plain;
import static dev.varve.events.Fixtures.reason;
import static dev.varve.events.Fixtures.record;
import static dev.varve.events.Fixtures.text;
import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.events.Event.Change;
import dev.varve.events.Event.Op;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EnvelopeTest {
    private static final String KEY = "{'id':1}";
    private static final String ROW = "{'id':1,'city':'Oslo'}";
    private static final String DATE_SCHEMA =
            "{'type':'struct','fields':[{'field':'day','type':'int32','name':'io.debezium.time.Date'}]}";

    @ParameterizedTest
    @CsvSource({"c, CREATE", "u, UPDATE", "r, READ"})
    void readsAChange(String letter, Op op) {
        Change change = change(KEY, envelope(letter, ROW, SOURCE));
        assertThat(change.op()).isEqualTo(op);
        assertThat(change.micros()).isEqualTo(NEW_YEAR * 1000);
        assertThat(change.sourceClock()).isTrue();
        assertThat(text(change.after(), "city")).isEqualTo("Oslo");
        assertThat(change.messageKey().identity()).isEqualTo("[\"1\"]");
        assertThat(change.before().isEmpty()).isTrue();
    }

    @Test
    void aDeleteNamesItsRowByTheKeyOrByBefore() {
        assertThat(change(KEY, envelope("d", "null", SOURCE)).op()).isEqualTo(Op.DELETE);
        Change keyless = change(null, "{'op':'d','before':" + ROW + ",'source':" + SOURCE + "}");
        assertThat(text(keyless.before(), "id")).isEqualTo("1");
        assertThat(reason(debezium(), record(null, envelope("d", "null", SOURCE))))
                .contains("REPLICA IDENTITY FULL");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            {'ts_ms':1767225600000,'ts_us':1767225600000123} | 1767225600000123
            {'ts_ms':1767225600001,'ts_us':null}             | 1767225600001000
            {'ts_ms':0,'ts_us':0}                            | 1767225600009000
            {}                                               | 1767225600009000
            {'ts_ms':1767312000009}                          | 1767312000009000
            """)
    void theTimeIsTheSourcesElseTheEnvelopes(String source, long micros) {
        assertThat(change(KEY, envelope("u", ROW, source)).micros()).isEqualTo(micros);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            {'ts_ms':1767312000010}       | over a day after its envelope
            {'ts_ms':1767225600000000}    | not between 1900-01-01 and 9999-12-31
            {'ts_ms':9223372036854775807} | not between 1900-01-01 and 9999-12-31
            {'ts_ms':-9000000000000}      | not between 1900-01-01 and 9999-12-31
            {'ts_ms':'yesterday'}         | must write a whole number
            """)
    void anImpossibleTimeIsBad(String source, String reason) {
        assertThat(reason(debezium(), record(KEY, envelope("u", ROW, source)))).contains(reason);
    }

    @Test
    void aReplayHasTheSameDigestWhateverItsEnvelope() {
        Change first = change(KEY, envelope("u", ROW, SOURCE));
        String replay = "{'ts_ms':%d,'op':'u','source':%s,'after':{'city':'Oslo','id':1}}".formatted(PRODUCED, SOURCE);
        assertThat(change(KEY, replay).digest()).isEqualTo(first.digest());
        assertThat(List.of(
                        first,
                        change("{'id':2}", envelope("u", ROW, SOURCE)),
                        change(KEY, envelope("c", ROW, SOURCE)),
                        change(KEY, envelope("u", ROW, "{'ts_ms':5}")),
                        change(KEY, envelope("u", "{'id':1,'city':''}", SOURCE)),
                        change(KEY, envelope("u", "{'id':1,'city':null}", SOURCE)),
                        change(KEY, envelope("u", "{'id':1,'town':'Oslo'}", SOURCE)),
                        change(KEY, envelope("u", KEY, SOURCE))))
                .extracting(Change::digest)
                .doesNotHaveDuplicates();
    }

    @Test
    void anOldKeyWithoutASchemaIsTheKeyThatItWas() {
        String key = "{'schema':" + DATE_SCHEMA + ",'payload':{'day':%d}}";
        Change first = change(key.formatted(1), envelope("c", "{'day':1}", SOURCE));
        Change moved = change(key.formatted(2), envelope("c", "{'day':2}", SOURCE), "__debezium.oldkey", "{'day':1}");
        assertThat(moved.oldKey().identity()).isEqualTo(first.messageKey().identity());
        assertThat(first.oldKey().isEmpty()).isTrue();
    }

    @Test
    void aTruncateHasATimeAndAPosition() {
        assertThat(debezium().decode(record(null, envelope("t", "null", SOURCE))))
                .isInstanceOfSatisfying(Event.Truncate.class, truncate -> {
                    assertThat(truncate.micros()).isEqualTo(NEW_YEAR * 1000);
                    assertThat(truncate.position())
                            .isEqualTo(change(KEY, envelope("u", ROW, SOURCE)).position());
                });
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'ts_ms':1767225600000}",
                "{'schema':{'type':'struct'},'payload':{'ts_ms':1767225600000}}",
                "{'status':'BEGIN','id':'571:53195829','ts_ms':1,'event_count':null,'data_collections':null}",
                "{'op':'m','ts_ms':1,'source':{'lsn':4},'message':{'prefix':'p','content':'AA=='}}",
                "{'source':{'file':'bin.000001'},'databaseName':'shop','ddl':'DROP TABLE t','tableChanges':[]}"
            })
    void noticesAreNoRows(String value) {
        assertThat(debezium().decode(record(null, value))).isEqualTo(new Event.NotARow());
    }

    @Test
    void aTombstoneIsAtItsRecordsTimestamp() {
        Event expected = new Event.Tombstone(PRODUCED * 1000, Fixtures.row(KEY));
        for (String value : new String[] {null, "null", "{'schema':null,'payload':null}"}) {
            assertThat(debezium().decode(record(KEY, value))).isEqualTo(expected);
            assertThat(plain().decode(record(KEY, value))).isEqualTo(expected);
        }
    }

    @Test
    void aTombstoneWithoutAKeyIsBadUnlessAnEnvelopeToldOfTheDelete() {
        EventDecoder decoder = debezium();
        change(decoder, record(null, ROW));
        assertThat(reason(decoder, record(null, null))).contains("neither a value nor a key");
        change(decoder, record(null, "{'op':'d','before':" + ROW + "}"));
        assertThat(decoder.decode(record(null, null))).isEqualTo(new Event.NotARow());
    }

    @Test
    void eachMessageIsReadByItsOwnSchema() {
        EventDecoder decoder = debezium();
        String dated = "{'schema':" + DATE_SCHEMA + ",'payload':{'day':%d}}";
        String counted = "{'schema':{'type':'struct','fields':[{'field':'day','type':'int32'}]},'payload':{'day':%d}}";
        String reordered = "{ 'payload': {'day': %d}, 'schema': " + DATE_SCHEMA + " }\n";
        assertThat(List.of(
                        dated.formatted(1),
                        counted.formatted(2),
                        dated.formatted(3),
                        counted.formatted(4),
                        reordered.formatted(5),
                        dated.formatted(6) + "\n"))
                .map(value -> text(change(decoder, record(null, value)).after(), "day"))
                .containsExactly("1970-01-02", "2", "1970-01-04", "4", "1970-01-06", "1970-01-07");
        assertThat(reason(decoder, record(null, dated.formatted(7) + "{}"))).contains("more follows");
    }

    @Test
    void aFlattenedRecordTakesItsFactsFromFieldsOrHeaders() {
        Change enveloped = change(KEY, envelope("r", ROW, SOURCE));
        Change fields =
                change(KEY, "{'id':1,'__op':'r','__lsn':7,'__source_ts_ms':" + NEW_YEAR + ",'__deleted':'false'}");
        Change headers = change(KEY, ROW, "__op", "r", "__source_lsn", "7", "__source_ts_ms", "" + NEW_YEAR);
        assertThat(List.of(fields, headers)).allSatisfy(flattened -> {
            assertThat(flattened.op()).isEqualTo(Op.READ);
            assertThat(flattened.micros()).isEqualTo(enveloped.micros());
            assertThat(flattened.position()).isEqualTo(enveloped.position());
        });
        assertThat(change(KEY, ROW, "__sequence", "['3','7']").position())
                .isEqualTo(change(KEY, "{'id':1,'__sequence':'[3,7]'}").position())
                .isNotNull();
    }

    @Test
    void aBareFlattenedRecordIsAtItsEnvelopesOrItsOwnTime() {
        assertThat(change(KEY, ROW).micros()).isEqualTo(PRODUCED * 1000);
        assertThat(change(KEY, ROW).position()).isNull();
        Change first = change(KEY, "{'id':1,'__ts_ms':5}");
        assertThat(first.micros()).isEqualTo(5000);
        assertThat(change(KEY, "{'id':1,'__ts_ms':6}").digest()).isEqualTo(first.digest());
    }

    @Test
    void aFlattenedDeleteIsKnownInEachMode() {
        assertThat(List.of(
                        change(KEY, "{'id':1,'city':null,'__deleted':'true'}"),
                        change(KEY, "{'id':1,'city':null,'__deleted':true}"),
                        change(KEY, "{'id':1,'city':null,'__op':'d'}"),
                        change(KEY, null, "__op", "d", "__source_ts_ms", "" + NEW_YEAR)))
                .allSatisfy(delete -> {
                    assertThat(delete.op()).isEqualTo(Op.DELETE);
                    assertThat(delete.after().isEmpty()).isTrue();
                });
        assertThat(debezium().decode(record(KEY, null, "__op", "d"))).isInstanceOf(Event.Tombstone.class);
    }

    @Test
    void columnsMayHaveTheNamesOfAnEnvelopesFields() {
        Change change = change(KEY, "{'id':1,'op':'d','source':'web','before':3,'after':4,'ts_ms':9}");
        assertThat(change.op()).isEqualTo(Op.UPDATE);
        assertThat(text(change.after(), "op")).isEqualTo("d");
    }

    @Test
    void plainJsonIsNeverTakenForAnEnvelope() {
        Change change = change(plain(), record("order-17", "{'op':'d','before':{'a':1.50},'__deleted':'true'}"));
        assertThat(change.op()).isEqualTo(Op.UPDATE);
        assertThat(change.micros()).isEqualTo(PRODUCED * 1000);
        assertThat(change.sourceClock()).isFalse();
        assertThat(change.position()).isNull();
        assertThat(text(change.after(), "before")).isEqualTo("{\"a\":1.50}");
        assertThat(change.messageKey().identity()).isEqualTo("[\"order-17\"]");
    }
}
