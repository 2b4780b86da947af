package dev.landfall.cli.api;

import static dev.landfall.cli.api.FakeApi.records;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A first page is not taken for the whole list, and a whole list is not taken for a first page. */
class ApiFirstPageTest extends ApiFixture {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "'Count':100,'LastEvaluatedKey':{'id':{'N':'100'}}",
                "'zz':'abc'",
                "'zz':100",
                "'zz':250",
                "'zz':true",
                "'zz':[17,'x']",
                "'zz':'2026-01-02T03:04:05Z'",
                "'zz':'https://127.0.0.1/v1/items/2'",
                "'meta':{'zz':{'yy':'k9'}}",
                "'status':'ok','end_time':'n100'",
                "'next_timestamp':1767225600",
                "'search_after':[100]",
                "'state':'b2Zmc2V0OjEwMA=='",
                "'link':'/v1/items?from=100'",
                "'marker':'Zebra'",
                "'page':1",
                "'total':100,'LastEvaluatedKey':{'id':{'N':'100'}}"
            })
    void aValueOfAnyNameBesideAFullPageIsAStop(String value) {
        api.answers(call -> call.reply("{'Items':%s,%s}", records(0, 100, 250), value));

        assertThat(fails(1)).contains("may have more pages", "--next-path", "--page-param", "--paging none");
        assertNothingLanded();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'LastEvaluatedKey':{'id':{'N':'7'}}",
                "'zz':{'id':7}",
                "'zz':'eyJpZCI6N30='",
                "'continue':{'apcontinue':'Zebra'}",
                "'bookmark':'g1AAAA'",
                "'truncated':true",
                "'done':false",
                "'zz':'abc','yy':7",
                "'nbHits':250",
                "'numberMatched':250,'numberReturned':7",
                "'meta':{'results':{'skip':0,'total':250}}",
                "'count':7,'remaining':3"
            })
    void aValueThatLooksLikeACursorIsAStopBesideAPageOfAnySize(String value) {
        api.answers(call -> call.reply("{'Items':%s,%s}", records(0, 7, 250), value));

        assertThat(fails(1)).contains("may have more pages");
        sync("--paging", "none").exits(0);
        assertLanded(7);
    }

    @ParameterizedTest
    @ValueSource(strings = {"X-Zz: k9", "Sforce-Locator: MTAw", "Content-Range: 0-49/*", "X-Amz-Next-Token: k9"})
    void soIsAHeader(String header) {
        String[] parts = header.split(": ", 2);
        api.answers(call -> call.with(parts[0], parts[1]).reply(records(0, 50, 250)));

        assertThat(fails(1)).containsIgnoringCase("header:" + parts[0]);
        assertNothingLanded();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "0 | 'Count':0,'LastEvaluatedKey':{'id':{'N':'100'}}",
                "0 | '@odata.nextLink':'/v1/items?skiptoken=1'",
                "100 | 'startPosition':1,'maxResults':100,'totalCount':100",
                "100 | 'total':{'value':100,'relation':'gte'}"
            })
    void anEmptyPageAndATotalOfOnePageDoNotShowTheEnd(int size, String values) {
        api.answers(call -> call.reply("{'items':%s,%s}", records(0, size, 250), values));

        assertThat(fails(1)).contains("none have landed", "--paging none");
        assertNothingLanded();
    }

    @Test
    void anElementOfXmlCanLeadOnToo() {
        api.answers(call -> call.send(
                200,
                ("<reply><items>" + "<item><id>1</id></item>".repeat(20) + "</items><zz>k9</zz></reply>")
                        .getBytes(UTF_8)));

        assertThat(fails(1, "--records", "/reply/items/item")).contains("may have more pages", "zz");
    }

    @Test
    void aPagingThatFindsNoSecondPageIsCheckedToo() {
        api.answers(call -> call.reply("{'items':%s,'zz':'k9'}", records(0, 20, 20)));

        assertThat(fails(1, "--paging", "cursor", "--next-path", "$.z")).contains("$.zz", "--more-path none");
        sync("--paging", "cursor", "--next-path", "$.z", "--more-path", "none").exits(0);
        assertLanded(20);
    }

    @Test
    void aFullPageThatComesAgainForAMisnamedParameterIsNotTheWholeList() {
        api.answers(call -> call.reply(records(call.number("skip", 0), 20, 45)));

        assertThat(fails(1, "--paging", "offset", "--page-param", "from")).contains("same page twice");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'status':'ok','code':200,'message':'done','success':true,'count':100",
                "'requestId':'7f3a9c','generated_at':'2026-01-02T03:04:05Z','took':12,'apiVersion':'v2.1'",
                "'type':'FeatureCollection','bbox':[1.5,2,3,4],'metadata':{'title':'quakes','url':'https://a/b'}",
                "'maker':'Acme','about':'all our items','ratio':1.5,'zz':null,'yy':'','xx':[],'ww':'items'",
                "'query':{'zz':'abc'},'links':{'self':'/v1/items'},'included':[{'zz':1}],'nextSyncToken':'k9'",
                "'truncated':false,'done':true,'offset':0,'Count':100,'ScannedCount':120",
                "'zz':'k9','total':100",
                "'zz':'k9','has_more':false",
                "'zz':'k9','next':null",
                "'page':1,'per_page':500"
            })
    void anOrdinaryReplyOfARoundSizeLoads(String values) {
        api.answers(call -> call.with("X-Request-Id", "7f3a9c")
                .with("ETag", "W/\"k9\"")
                .with("X-RateLimit-Remaining", "100")
                .with("X-RateLimit-Limit", "5000")
                .with("CF-RAY", "8a1b-FRA")
                .with("X-Powered-By", "php")
                .with("X-CSRF-Token", "k9")
                .with("Access-Control-Max-Age", "600")
                .with("Set-Cookie", "a=b")
                .reply("{'items':%s,%s}", records(0, 100, 100), values));

        sync().exits(0);
        assertLanded(100);
    }

    @Test
    void soDoesAShortPageWithAnUnknownValue() {
        api.answers(call -> call.with("X-Zz", "k9")
                .reply("{'items':%s,'batch':'b-17','total_weight':90,'nbHits':37,'remaining':0}", records(0, 37, 37)));

        sync().exits(0);
        assertLanded(37);
    }

    @Test
    void aCursorThatIsAnObjectIsSentBackExactly() {
        api.answers(call -> {
            int after = call.json().at("/ExclusiveStartKey/id/N").asInt(0);
            String key = ",'LastEvaluatedKey':{'id':{'N':'%d'},'rank':1.50}".formatted(after + 100);
            call.reply("{'Items':%s%s}", records(after, 100, 250), after < 200 ? key : "");
        });

        sync("--method", "POST", "--next-path", "$.LastEvaluatedKey", "--page-param", "$.ExclusiveStartKey")
                .exits(0);

        assertLanded(250);
        assertThat(api.calls.get(1).body()).isEqualTo("{\"ExclusiveStartKey\":{\"id\":{\"N\":\"100\"},\"rank\":1.50}}");
    }

    @Test
    void aQueryHasSuchACursorAsJson() {
        api.answers(call -> call.reply(
                call.query().isEmpty() ? "{'items':%s,'at':[2,'b']}" : "{'items':%s,'at':[]}",
                records(call.query().isEmpty() ? 0 : 2, 2, 3)));

        sync("--paging", "cursor", "--next-path", "$.at").exits(0);

        assertLanded(3);
        assertThat(api.parameters("cursor")).containsExactly("", "[2,\"b\"]");
    }

    @Test
    void aListMayFollowItsDescriptionInAnArray() {
        api.answers(call -> call.reply(
                "[{'page':%s,'pages':3,'per_page':2,'total':5},%s]",
                call.number("page", 1), records(call.number("page", 1) * 2 - 2, 2, 5)));

        assertThat(fails(1)).contains("--paging page", "--paging none");
        assertThat(fails(1, "--records", "$[1]")).contains("--paging page");
        assertNothingLanded();
        sync("--paging", "page").exits(0);
        assertLanded(5);
    }

    @Test
    void orComeBeforeItsTotal() {
        api.answers(call -> call.reply("[%s,5]", records(0, 2, 5)));
        assertThat(fails(1)).contains("may have more pages", "$[1]");

        api.answers(call -> call.reply("[%s,2]", records(0, 2, 2)));
        sync().exits(0);
        assertLanded(2);
    }
}
