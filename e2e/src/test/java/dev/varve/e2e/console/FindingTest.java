package dev.varve.e2e.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.varve.e2e.harness.VarveClient.day;
import static dev.varve.e2e.harness.VarveClient.fresh;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.AriaRole;
import dev.varve.e2e.harness.SharedVarve;
import dev.varve.e2e.harness.VarveClient;
import java.io.IOException;
import java.net.URLEncoder;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** An analyst finds a record: by search, filters and paging, and finds the way back. */
@ExtendWith({Chromium.class, SharedVarve.class})
class FindingTest {
    /** More than a search walks before it scans. */
    private static final int CUSTOMERS = 5106;

    private static final String NOTE = "first line\n" + "next\n".repeat(2500) + "the needle lies here";

    private final VarveClient varve;
    private final String customer = fresh("customer");
    private final String line = fresh("line");

    FindingTest(VarveClient varve) {
        this.varve = varve;
    }

    @Test
    void anAnalystFindsRowsAndTheWayBack(Visitor user) throws IOException {
        loadCustomers();
        varve.load(
                line,
                "order,position,customer,item\nA-1,1,5101,bolt\nA-1,2,9999,nut\nB,1,1,%s\n".formatted("w".repeat(80)),
                day(3));
        user.open(varve, "/history/" + customer);
        textIsFoundInAnyCase();
        searchesPagesAndComesBack(user);
        findsAFormerName(user);
        filtersAndDownloads(user);
        opensALongValue(user);
        followsACompositeKeyAndAReference(user);
        seesWhatWasKnownEarlier(user);
    }

    @Test
    @Tag("long")
    void aSearchOfALockedTableEndsAndSaysSo(Visitor user) throws SQLException {
        loadCustomers();
        try (Connection holder = varve.database().connect();
                Statement statement = holder.createStatement()) {
            holder.setAutoCommit(false);
            statement.execute("LOCK TABLE cor.cor_en_" + customer);
            user.open(varve, "/history/" + customer + "?q=zimmer");
            user.sees("ran out of time before it had looked at any rows");
            assertThat(user.page.locator("main")).not().containsText("Nothing matches");
            user.fitsBothWidths("search-cut-short");
        }
        user.follow("Try again");
        assertThat(keys(user)).containsExactly("5101");
    }

    private void loadCustomers() {
        varve.apply("""
                entities:
                  - title: %s
                    properties: [{name: name}, {name: id, type: integer, key: true}, {name: city}, {name: note},
                                 {name: balance, type: decimal}]
                  - title: %s
                    properties: [{name: order, key: true}, {name: position, type: integer, key: true},
                                 {name: customer, type: integer}, {name: item}]
                    relationships: [{to: %1$s, via: [customer]}]
                """.formatted(customer, line));
        String header = "id,name,city,note,balance\n";
        String plain = IntStream.rangeClosed(1, CUSTOMERS - 6)
                .mapToObj(id -> "%d,Person %1$d,%s,,%1$d\n".formatted(id, id % 2 == 0 ? "Bern" : "Basel"))
                .collect(joining());
        varve.load(customer, header + plain + """
                5101,Anna Zimmermann,Thun,,-5
                5102,Jo MÜLLER,Großdorf,,0
                5103,Işık,İSTANBUL,,0
                5104,Lu Mu\u0308ller,ΟΔΟΣ,,0
                5105,=1+1,100% a_b c\\d (x),,0
                5106,Eva Former,Thun,"NOTE",0
                """.replace("NOTE", NOTE), day(1));
        varve.load(customer, header + "2,Renamed,Bern,,2\n5106,Eva Latter,Thun,\"" + NOTE + "\",0\n", day(2));
    }

    private void textIsFoundInAnyCase() {
        Map.ofEntries(
                        Map.entry("zIMMER", "5101"),
                        Map.entry("thun anna", "5101"),
                        Map.entry("mannThun", ""),
                        Map.entry("müller", "5102 5104"),
                        Map.entry("GROSSDORF", "5102"),
                        Map.entry("IŞIK", "5103"),
                        Map.entry("istanbul", "5103"),
                        Map.entry("İstanbul", "5103"),
                        Map.entry("οδος", "5104"),
                        Map.entry("%", "5105"),
                        Map.entry("_", "5105"),
                        Map.entry("\\", "5105"),
                        Map.entry("\\d (x", "5105"),
                        Map.entry(".", ""),
                        Map.entry("';--:a", ""),
                        Map.entry("05103", "5103"),
                        Map.entry("former", ""))
                .forEach((term, ids) -> assertThat(found("q=" + URLEncoder.encode(term, UTF_8)))
                        .as(term)
                        .isEqualTo(ids));
        assertThat(found("q=former&earlier=true")).isEqualTo("5106");
        assertThat(found("filter=note&test=not_empty&value=")).isEqualTo("5106");
        assertThat(found("filter=note&test=empty&value=&filter=city&test=is&value=Thun"))
                .isEqualTo("5101");
        assertThat(found("filter=balance&test=at_most&value=-0.5")).isEqualTo("5101");
        assertThat(varve.get("/api/entities/" + customer + "/rows?q=%00").statusCode())
                .isEqualTo(422);
    }

    private String found(String query) {
        HttpResponse<String> answer = varve.get("/api/entities/" + customer + "/rows?" + query);
        assertThat(answer.statusCode()).as(answer.body()).isEqualTo(200);
        return Pattern.compile("\"id\":\"(\\d+)\"")
                .matcher(answer.body())
                .results()
                .map(id -> id.group(1))
                .collect(joining(" "));
    }

    private void searchesPagesAndComesBack(Visitor user) {
        Page page = user.page;
        assertThat(user.field("Search")).isFocused();
        page.keyboard().type("bern");
        page.keyboard().press("Tab");
        assertThat(user.field("As of")).isFocused();
        String firstDay = day(1).plusSeconds(60).toString();
        page.keyboard().type(firstDay);
        search(user);
        assertThat(page.locator("tbody tr").first()).containsText("Person 2");
        user.follow("Next page");
        user.follow("Next page");
        user.fitsBothWidths("table-search");
        user.follow("Previous page");
        assertThat(keys(user)).hasSize(50).startsWith("102");
        String secondPage = page.url();

        user.follow("104");
        user.fitsBothWidths("key-from-search");
        page.getByText("Back to the search").click();
        assertThat(page).hasURL(secondPage);
        user.follow("Staging");
        user.follow("Next page");
        user.follow("Previous page");
        user.fitsBothWidths("staging");
        user.follow("Rejected rows");
        user.follow("Table");
        assertThat(page).hasURL(secondPage);
        user.follow(line);
        assertThat(user.field("As of")).hasValue(firstDay);
        user.follow(customer);

        user.field("Search").fill("007");
        search(user);
        user.sees("First seen");
        user.follow("Table");
        assertThat(user.field("As of")).hasValue(firstDay);
        assertThat(keys(user)).contains("7", "1007");
        user.field("As of").clear();
    }

    private void findsAFormerName(Visitor user) {
        user.field("Search").fill("Former");
        search(user);
        user.sees("Nothing matches");
        user.fitsBothWidths("table-no-match");
        user.follow("Look in earlier versions and deleted keys");
        assertThat(user.rows()).singleElement().asString().contains("5106|until ", "|Eva Former|");
        user.fitsBothWidths("table-earlier");
        user.field("Earlier versions too").uncheck();
        user.field("Search").clear();
    }

    private void filtersAndDownloads(Visitor user) throws IOException {
        search(user);
        assertThat(download(user))
                .hasLineCount(CUSTOMERS + (int) NOTE.lines().count())
                .contains("\"'=1+1\"", "\"-5\"");
        filter(user, "city", "contains", "BAS");
        filter(user, "balance", "is at least", "5096");
        assertThat(keys(user)).containsExactly("5097", "5099");
        user.fitsBothWidths("table-filtered");
        assertThat(download(user).lines())
                .containsExactly(
                        "\uFEFF\"name\",\"id\",\"city\",\"note\",\"balance\"",
                        "\"Person 5097\",\"5097\",\"Basel\",,\"5097\"",
                        "\"Person 5099\",\"5099\",\"Basel\",,\"5099\"");
        user.follow("Remove the filter city contains BAS");
        assertThat(keys(user)).hasSize(5);
        filter(user, "id", "is", "seven");
        user.sees("is not an integer");
    }

    private void seesWhatWasKnownEarlier(Visitor user) throws IOException {
        String then = varve.rows("SELECT (clock_timestamp() AT TIME ZONE 'UTC')::text")
                .get(0);
        varve.load(customer, "id,name,city,note,balance\n5101,Anna Late,Thun,,-5\n", day(1).plusSeconds(1));
        user.open(varve, "/history/" + customer);
        user.field("As known at").fill(then);
        search(user);
        user.follow("Next page");
        assertThat(keys(user)).hasSize(50).startsWith("51");
        user.fitsBothWidths("table-known-at");
        user.field("Search").fill("anna");
        search(user);
        assertThat(download(user)).hasLineCount(2).contains("Anna Zimmermann");
        user.follow(line);
        assertThat(user.rows()).startsWith("A-1|1|5101|bolt");
        user.field("As known at").fill("2020-01-01");
        search(user);
        user.sees("did not exist yet");
    }

    private void opensALongValue(Visitor user) {
        Page page = user.page;
        user.open(varve, "/history/" + customer + "?q=needle");
        Locator value = page.locator("td .long");
        assertThat(value.locator("summary")).containsText("the needle lies here");
        assertThat(page.locator("tbody tr").boundingBox().height).isLessThan(50);
        value.locator("summary").click();
        assertThat(value.locator("pre")).isVisible();
        user.fitsBothWidths("table-long-value");
        assertThat(wholeValue(user)).isEqualTo(NOTE);
        user.open(varve, "/history/" + customer + "/staging?after=5105");
        assertThat(wholeValue(user)).isEqualTo(NOTE);
    }

    private void followsACompositeKeyAndAReference(Visitor user) {
        Page page = user.page;
        user.follow(line);
        assertThat(user.rows())
                .startsWith("A-1|1|5101|5101 · Anna Zimmermann|bolt", "A-1|2|9999|the unknown member|nut");
        user.fitsBothWidths("table-references");
        user.onPhone(() -> {
            Locator key = page.locator("tbody td").first();
            double left = key.boundingBox().x;
            page.locator(".scroll").evaluate("frame => frame.scrollLeft = 300");
            assertThat(key.boundingBox().x).isEqualTo(left);
        });
        user.follow("5101 · Anna Zimmermann");
        assertThat(page.locator("h1")).hasText(customer);
        user.follow(line);
        user.field("Search").fill("A-1, 02");
        search(user);
        user.sees("nut");
        assertThat(page.locator(".tabs [aria-current]")).hasText("A-1, 2");
        page.getByText("Back to the search").click();
        assertThat(page.locator("tbody tr")).hasCount(1);
        user.open(varve, "/history/%s/key?key=A-1&key=1&at=2026-02-03".formatted(line));
        user.follow("5101 · Anna Zimmermann");
        page.getByRole(AriaRole.LINK, new Page.GetByRoleOptions().setName("A-1, 1"))
                .click();
        user.sees("Back to the table as of 2026-02-03");
    }

    private String wholeValue(Visitor user) {
        String address = user.page.getByText("Open the whole value").getAttribute("href");
        return user.page.request().get(varve.connection("url") + address).text();
    }

    private static void search(Visitor user) {
        user.press("Search");
        user.page.waitForLoadState();
    }

    private static void filter(Visitor user, String column, String comparison, String value) {
        user.field("Column to filter").selectOption(column);
        user.field("Comparison").selectOption(comparison);
        user.field("Value to filter by").fill(value);
        user.press("Add filter");
        user.page.waitForLoadState();
    }

    private static String download(Visitor user) throws IOException {
        return Files.readString(user.page
                .waitForDownload(() -> user.page.getByText("Download CSV").click())
                .path());
    }

    private static List<String> keys(Visitor user) {
        return user.page.locator("tbody td:first-child").allTextContents();
    }
}
