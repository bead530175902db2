package dev.varve.events;

import static dev.varve.events.Fixtures.SOURCE;
import static dev.varve.events.Fixtures.bytes;
import static dev.varve.events.Fixtures.change;
import static dev.varve.events.Fixtures.debezium;
import static dev.varve.events.Fixtures.envelope;
import static dev.varve.events.Fixtures.plain;
import static dev.varve.events.Fixtures.reason;
import static dev.varve.events.Fixtures.record;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.varve.model.Mapping;
import dev.varve.model.value.ValueType;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BadRecordTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            {not json                                | not valid JSON at byte 1: unexpected character
            {'id':1                                  | unexpected end-of-input
            ""                                       | it is empty
            {'id':1}{'id':2}                         | more follows its end
            {'id':1,'id':2}                          | duplicate field 'id'
            {'id':1e99999999999}                     | not valid JSON
            [{'id':1}]                               | a bare array
            17                                       | a bare number
            {'op':'x','after':{'id':1}}              | `format: json`
            {'after':{'id':1},'source':{}}           | op is missing
            {'op':'u','after':null,'source':{}}      | no row in `after`
            {'op':'c','after':'{}','source':{}}      | relational connectors
            {'op':'c','after':'{}','source':{'connector':'mongodb'}} | MongoDB
            {'op':'d','after':null,'source':{'connector':'mongodb'}} | MongoDB
            """)
    void namesTheCause(String value, String cause) {
        assertThat(reason(debezium(), record("{'id':1}", value)))
                .contains(cause)
                .doesNotContain("jackson", "Feature", "REDACTED");
    }

    @Test
    void textThatIsNoUtf8IsBad() {
        byte[] latin = "{\"city\":\"Zürich\"}".getBytes(ISO_8859_1);
        assertThat(reason(plain(), new RawRecord(null, latin, Map.of(), 1))).contains("UTF-8");
    }

    @Test
    void aByteOrderMarkIsPassedOver() {
        assertThat(change(plain(), record(null, "\uFEFF{'id':1}")).after().names())
                .containsExactly("id");
    }

    @Test
    void avroNeedsARegistry() {
        assertThat(reason(debezium(), new RawRecord(null, new byte[] {0, 0, 0, 0, 1, 2}, Map.of(), 1)))
                .contains("schema_registry");
    }

    @Test
    void plainJsonNeedsATimestamp() {
        assertThat(reason(plain(), new RawRecord(null, bytes("{'id':1}"), Map.of(), -1)))
                .contains("no timestamp");
    }

    @Test
    void limitsAreStated() {
        String nested = "{'a':" + "[".repeat(100_000) + "]".repeat(100_000) + "}";
        assertThat(reason(plain(), record(null, nested))).contains("100 levels");
        assertThat(reason(plain(), record(null, "{'a':" + "9".repeat(5000) + "}")))
                .contains("2002 characters");
        assertThat(reason(plain(), new RawRecord(null, new byte[EventDecoder.MOST_BYTES + 1], Map.of(), 1)))
                .contains("64 MiB");
    }

    @Test
    void aRecordIsKeptWholeAndShownAsText() {
        RawRecord record = new RawRecord(new byte[] {0, -1}, null, Map.of("__op", bytes("d")), 17);
        assertThat(RawRecord.fromBytes(record.toBytes()))
                .usingRecursiveComparison()
                .isEqualTo(record);
        assertThat(record.text()).isEqualTo("a tombstone of the key base64:AP8=");
        assertThat(record(null, "{'city':'Zürich'}").text()).isEqualTo("{\"city\":\"Zürich\"}");
    }

    @Test
    void noDamageMakesTheDecoderThrow() {
        String schema = """
                {'type':'struct','fields':[{'field':'after','type':'struct','fields':[
                {'field':'a','type':'bytes','name':'org.apache.kafka.connect.data.Decimal','parameters':{'scale':'2'}},
                {'field':'b','type':'array','items':{'type':'int64','name':'io.debezium.time.Timestamp'}},
                {'field':'c','type':'bytes','name':'io.debezium.data.Bits','parameters':{'length':'9'}},
                {'field':'d','type':'float'},{'field':'e','type':'int64','name':'io.debezium.time.Time'}]}]}""";
        String row = "{'a':'B88=','b':[1767225600000],'c':'AQE=','d':1.5e30,'e':8640000000000000000,"
                + "'f':{'scale':200000000,'value':'AQ=='},'g':1767225600000000000}";
        byte[] intact = bytes("{'schema':" + schema + ",'payload':" + envelope("u", row, SOURCE) + "}");
        byte[] alphabet = bytes("0199e-.'[]{},:\\\0é");
        List<EventDecoder> decoders = List.of(debezium(), plain());
        Random random = new Random(3);
        int changes = 0;
        for (int round = 0; round < 5_000; round++) {
            byte[] damaged = intact.clone();
            damaged[random.nextInt(damaged.length)] = alphabet[random.nextInt(alphabet.length)];
            Event event = decoders.get(round % 2).decode(new RawRecord(damaged, damaged, Map.of(), 1));
            if (event instanceof Event.Change change) {
                changes++;
                assertThat(readInEveryWay(change.after(), random)).isLessThan(3000);
            }
        }
        assertThat(changes).isBetween(250, 4_750);
    }

    /** Returns the length of the longest value or error. */
    private static int readInEveryWay(EventRow row, Random random) {
        int longest = 0;
        Mapping.Unit unit =
                random.nextBoolean() ? null : List.of(Mapping.Unit.values()).get(random.nextInt(4));
        Integer scale = random.nextBoolean() ? null : 2;
        for (String name : row.names()) {
            for (ValueType type : ValueType.values()) {
                Mapping.Column column = new Mapping.Column(List.of(name), unit, scale, null);
                longest = Math.max(longest, StringUtils.length(Fixtures.read(row, column, type)));
            }
        }
        return longest;
    }
}
