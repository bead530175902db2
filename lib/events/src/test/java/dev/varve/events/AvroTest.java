package dev.varve.events;

import static dev.varve.events.Fixtures.NEW_YEAR;
import static dev.varve.events.Fixtures.change;
import static dev.varve.events.Fixtures.reason;
import static dev.varve.events.Fixtures.text;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.primitives.Bytes;
import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import dev.varve.model.Source;
import dev.varve.model.value.ValueText;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class AvroTest {
    private static final String KEY = json("{'type':'record','name':'Key','fields':[{'name':'id','type':'int'}]}");
    private static final String VALUE = json("""
            {'type':'record','name':'Value','namespace':'shop','fields':[
              {'name':'id','type':'int'},
              {'name':'city','type':[{'type':'string','connect.default':'Bern'},'null'],'default':'Bern'},
              {'name':'price','type':{'type':'bytes','logicalType':'decimal','precision':9,'scale':2,
                                      'connect.name':'org.apache.kafka.connect.data.Decimal'}},
              {'name':'exact','type':{'type':'record','name':'VariableScaleDecimal','namespace':'io.debezium.data',
                                      'fields':[{'name':'scale','type':'int'},{'name':'value','type':'bytes'}]}},
              {'name':'born','type':['null',{'type':'int','connect.name':'io.debezium.time.Date'}]},
              {'name':'seen','type':{'type':'long','logicalType':'timestamp-micros'}},
              {'name':'weight','type':'float'},
              {'name':'flags','type':{'type':'bytes','connect.name':'io.debezium.data.Bits',
                                      'connect.parameters':{'length':'4'}}},
              {'name':'size','type':{'type':'enum','name':'Size','symbols':['S','M']}},
              {'name':'either','type':['string',{'type':'int','logicalType':'date'}]},
              {'name':'days','type':{'type':'map','values':{'type':'array','items':{'type':'int','logicalType':'date'}}}},
              {'name':'photo','type':'bytes'}]}""");
    private static final String ENVELOPE = json("""
            {'type':'record','name':'Envelope','namespace':'shop','fields':[
              {'name':'before','type':['null',%s]},
              {'name':'after','type':['null','Value']},
              {'name':'source','type':{'type':'record','name':'Source','fields':[
                {'name':'ts_ms','type':'long'},{'name':'lsn','type':['null','long']}]}},
              {'name':'op','type':'string'}]}""");
    private static final String UPDATE = json("""
            {'before':null,'op':'u','source':{'ts_ms':1767225600000,'lsn':{'long':7}},'after':{'shop.Value':{
              'id':1,'city':null,'price':'\\u0007\\u00cf','exact':{'scale':3,'value':'\\u0007\\u00cf'},
              'born':{'int':-2},'seen':1000001,'weight':3.14,'flags':'\\u0005','size':'M','either':{'int':1},
              'days':{'off':[0,1]},'photo':'__debezium_unavailable_value'}}}""");
    private static final String WHOLE_ENVELOPE = ENVELOPE.formatted(VALUE);

    private final Map<String, String> schemas = new HashMap<>();
    private final List<String> lookups = new ArrayList<>();

    private EventDecoder decoder;
    private byte[] update;

    @BeforeEach
    void register() throws IOException {
        schemas.put("ids/1", KEY);
        schemas.put("ids/2", WHOLE_ENVELOPE);
        decoder = new EventDecoder(
                new Source.Topics("cdc", Source.Topics.Format.DEBEZIUM, null, null, null, null, null), this::lookUp);
        update = avro(WHOLE_ENVELOPE, UPDATE);
    }

    @Test
    void aSchemaNamesClassesInVain() throws IOException {
        String schema = json("""
                {'type':'record','name':'ProcessBuilder','namespace':'java.lang','fields':[
                  {'name':'id','type':{'type':'string','java-class':'java.math.BigInteger'}}]}""");
        schemas.put("ids/77", schema);
        byte[] key = framed(77, avro(json("{'type':'string'}"), json("'no number'")));

        assertThat(text(change(decoder, record(key, framed(2, update))).messageKey(), "id"))
                .isEqualTo("no number");
    }

    @Test
    void readsANestedValueAndAnObjectInsideAString() throws IOException {
        String string = json("{'type':'string'}");
        schemas.put("ids/78", string);
        byte[] outbox = framed(78, avro(string, json("'{\\'a\\':[5]}'")));

        assertThat(text(change(decoder, record(null, framed(2, update))).after(), "days.off.1"))
                .isEqualTo("1970-01-02");
        assertThat(text(change(decoder, record(null, outbox)).after(), "a.0")).isEqualTo("5");
    }

    @Test
    void readsAnEnvelopeWithEachSchemaFetchedOnce() throws IOException {
        RawRecord record = record(framed(1, avro(KEY, "{\"id\":1}")), framed(2, update));
        change(decoder, record);
        Event.Change change = change(decoder, record);

        assertThat(lookups).containsExactlyInAnyOrder("ids/1", "ids/2");
        assertThat(change.micros()).isEqualTo(NEW_YEAR * 1000);
        assertThat(change.position()).isNotNull();
        assertThat(text(change.messageKey(), "id")).isEqualTo("1");
        assertThat(change.after().names())
                .map(name -> text(change.after(), name))
                .containsExactly(
                        "1",
                        null,
                        "19.99",
                        "1.999",
                        "1969-12-30",
                        "1970-01-01T00:00:01.000001",
                        "3.14",
                        "0101",
                        "M",
                        "1970-01-02",
                        "{\"off\":[\"1970-01-01\",\"1970-01-02\"]}",
                        ValueText.UNSTATED);
    }

    @Test
    void aHeaderMayNameTheSchema() {
        schemas.put("guids/00000000-0000-0001-0000-000000000002", WHOLE_ENVELOPE);
        byte[] guid = Bytes.concat(new byte[] {1}, Longs.toByteArray(1), Longs.toByteArray(2));
        RawRecord record = new RawRecord(null, update, Map.of("__value_schema_id", guid), 1);
        assertThat(text(change(decoder, record).after(), "size")).isEqualTo("M");
    }

    @Test
    void jsonAndKeysOfOtherKindsPassBesideAvro() {
        assertThat(List.of(
                        Fixtures.bytes("{'id':1}"), Fixtures.bytes("one"), Longs.toByteArray(1), Longs.toByteArray(2)))
                .map(key -> change(decoder, record(key, framed(2, update)))
                        .messageKey()
                        .identity())
                .doesNotHaveDuplicates();
        assertThat(lookups).containsOnlyOnce("ids/0");
        assertThat(text(
                        change(decoder, record(null, Fixtures.bytes("{'id':5}")))
                                .after(),
                        "id"))
                .isEqualTo("5");
    }

    @Test
    void aMissingSchemaMakesTheRecordBad() {
        assertThat(reason(decoder, record(null, framed(9, update)))).contains("no schema 9", "schema_registry");
        assertThat(reason(decoder, record(framed(9, new byte[] {2}), null))).contains("no schema 9");
    }

    @Test
    void damagedBytesAreBadAndNeverThrow() {
        assertThat(List.of(Arrays.copyOf(update, 20), Arrays.copyOf(update, update.length + 1)))
                .allSatisfy(body -> assertThat(reason(decoder, record(null, framed(2, body))))
                        .contains("don't fit their Avro schema shop.Envelope"));
        Random random = new Random(5);
        for (int round = 0; round < 5000; round++) {
            byte[] damaged = update.clone();
            damaged[random.nextInt(damaged.length)] = (byte) random.nextInt();
            assertThat(decoder.decode(record(null, framed(2, damaged))))
                    .isInstanceOfAny(Event.Change.class, Event.Bad.class, Event.Truncate.class, Event.NotARow.class);
        }
    }

    @Test
    void limitsHoldForFewBytesThatClaimMuch() {
        String holder = "{'type':'record','name':'Node','fields':[{'name':'a','type':%s}]}";
        schemas.put("ids/6", json(holder.formatted("['null','Node']")));
        schemas.put("ids/7", json(holder.formatted("{'type':'array','items':'null'}")));
        schemas.put("ids/8", json(holder.formatted("'bytes'")));
        byte[] deep = new byte[10_000];
        Arrays.fill(deep, (byte) 2);
        byte[] billion = {-128, -128, -128, -128, 8, 0};
        assertThat(reason(decoder, record(null, framed(6, deep)))).contains("100 levels");
        assertThat(reason(decoder, record(null, framed(7, billion)))).contains("5000000 values");
        assertThat(reason(decoder, record(null, framed(8, billion)))).contains("don't fit");
    }

    private Optional<Schema> lookUp(String id) {
        lookups.add(id);
        return Optional.ofNullable(schemas.get(id)).map(new Schema.Parser()::parse);
    }

    private static RawRecord record(byte[] key, byte[] value) {
        return new RawRecord(key, value, Map.of(), Fixtures.PRODUCED);
    }

    private static byte[] framed(int id, byte[] body) {
        return Bytes.concat(new byte[] {0}, Ints.toByteArray(id), body);
    }

    /** A datum in Avro's JSON encoding, as Avro's own writer turns it into bytes. */
    private static byte[] avro(String schemaText, String datum) throws IOException {
        Schema schema = new Schema.Parser().parse(schemaText);
        Object value =
                new GenericDatumReader<>(schema).read(null, DecoderFactory.get().jsonDecoder(schema, datum));
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        new GenericDatumWriter<>(schema).write(value, EncoderFactory.get().directBinaryEncoder(bytes, null));
        return bytes.toByteArray();
    }

    private static String json(String singleQuoted) {
        return singleQuoted.replace('\'', '"');
    }
}
