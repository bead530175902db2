package dev.varve.e2e.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.varve.e2e.harness.VarveClient.day;
import static dev.varve.e2e.harness.VarveClient.fresh;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.options.Cookie;
import com.microsoft.playwright.options.SameSiteAttribute;
import com.sun.net.httpserver.HttpServer;
import dev.varve.e2e.harness.SharedVarve;
import dev.varve.e2e.harness.VarveClient;
import dev.varve.protocol.api.ConsolePass;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The console needs a sign-in, refuses forms from other origins, and shows users' text only as text. */
@ExtendWith({Chromium.class, SharedVarve.class})
class SafetyTest {
    private static final String MARKUP = "<img src=x>\"'{x}";

    private final VarveClient varve;
    private final String url;
    private final String slug = fresh("guarded");

    SafetyTest(VarveClient varve) {
        this.varve = varve;
        url = varve.connection("url");
    }

    @Test
    void nothingShowsUntilSomeoneSignsIn(Visitor user) {
        varve.apply("entities: [{title: %s, properties: [{name: id, key: true}]}]".formatted(slug));
        String lapsed =
                ConsolePass.LINK.issue(varve.connection("token"), Instant.now().minus(ConsolePass.LINK.life()));
        String foreign = ConsolePass.LINK.issue("another token", Instant.now());
        for (String path : List.of(
                "/sign-in?pass=" + lapsed, "/sign-in?pass=" + foreign, "/model", "/queue", "/history/" + slug)) {
            assertThat(user.page.navigate(url + path).status()).as(path).isEqualTo(401);
            assertThat(user.page.locator("body")).not().containsText(slug);
        }

        user.field("Token").fill("a guess");
        user.press("Sign in");
        user.sees("not this Varve's token");
        user.field("Token").fill(varve.connection("token"));
        user.press("Sign in");

        assertThat(user.page).hasURL(url + "/history/" + slug);
        Cookie cookie = user.page.context().cookies().get(0);
        assertThat(cookie.httpOnly).isTrue();
        assertThat(cookie.sameSite).isEqualTo(SameSiteAttribute.LAX);
        assertThat(cookie.value).doesNotContain(varve.connection("token"));
        assertThat(user.page.request().get(url + "/api/jobs").status()).isEqualTo(401);

        user.press("Sign out");
        user.sees("paste the token");
        assertThat(user.page.navigate(url + "/model").status()).isEqualTo(401);
    }

    @Test
    void aFormOnAnotherPortChangesNothing(Visitor user) throws IOException {
        varve.apply("entities: [{title: %s, properties: [{name: id, key: true}]}]".formatted(slug));
        user.open(varve, "/model/entities/" + slug);
        byte[] form = """
                <!doctype html><form method="post" action="%s/model/edits/delete">
                <input name="entity" value="%s"><input name="version" value="%s"><button>Send</button></form>
                """.formatted(
                url, slug, user.page.locator("[name=version]").inputValue()).getBytes(UTF_8);
        HttpServer other = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        other.createContext("/", exchange -> {
            try (exchange) {
                exchange.getResponseHeaders().set("Content-Type", "text/html");
                exchange.sendResponseHeaders(200, form.length);
                exchange.getResponseBody().write(form);
            }
        });
        other.start();
        try {
            user.page.navigate("http://127.0.0.1:" + other.getAddress().getPort());
            user.press("Send");
            user.sees("did not come from a page of this console");
        } finally {
            other.stop(0);
        }

        assertThat(varve.get("/api/entities").body()).contains(slug);
    }

    @Test
    void textOfUsersStaysTextInPagesAndDownloads(Visitor user) throws IOException {
        varve.apply("""
                sources: [{name: %1$s, files: {}}]
                entities:
                  - title: '%2$s'
                    slug: %1$s
                    description: '%2$s'
                    properties: [{name: id, key: true}, {name: '%2$s'}, {name: amount, type: integer}]
                    imports: [{name: '%2$s', source: %1$s, from: a.csv, mappings: {'%2$s': note}, bad_rows: reject}]
                """.formatted(slug, MARKUP.replace("'", "''")));
        String cell = '"' + MARKUP.replace("\"", "\"\"") + '"';
        long job = varve.load(slug, "id,note,amount\n%1$s,%1$s,1\n=1+1,a;=2+2,%1$s\n".formatted(cell), day(1))
                .get("id")
                .asLong();

        user.open(varve, "/model/entities/" + slug);
        showsMarkupAsText(user);
        user.follow("Configuration");
        user.follow("Edit");
        showsMarkupAsText(user);
        user.page.navigate(url + "/queue/" + job);
        showsMarkupAsText(user);
        user.follow("Open the history");
        user.page.locator("table.grid a").click();
        user.sees("First seen");
        showsMarkupAsText(user);
        user.follow("Rejected rows");
        showsMarkupAsText(user);

        String download = Files.readString(user.page
                .waitForDownload(() -> user.page.getByText("Download CSV").click())
                .path());
        assertThat(download).contains(";'=2+2").doesNotContain("\n\"=", ",\"=", ";=");
    }

    private static void showsMarkupAsText(Visitor user) {
        user.sees(MARKUP);
        assertThat(user.page.locator("img[src=x]")).hasCount(0);
    }
}
