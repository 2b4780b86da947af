package dev.landfall.cli.api;

import static dev.landfall.cli.api.FakeApi.records;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ApiPagingTest extends ApiFixture {
    @Test
    void linkHeadersAreFollowedWithNoOption() {
        api.answers(call -> {
            int page = call.number("page", 1);
            call.with("Link", "<%s>; rel=\"first\"; title=\"a, b\"".formatted(url));
            if (page < 3) {
                call.with("Link", "<?fields=a,b&page=%d>; rel=\"next\", <?page=3>; rel=last".formatted(page + 1));
            }
            call.reply(records(page * 10 - 10, 10, 25));
        });
        assertThat(sync("--json").exits(0).counts()).containsExactly(25L, 25L, 0L);
        assertLanded(25);
        assertThat(api.calls)
                .extracting(FakeApi.Call::query)
                .containsExactly("", "fields=a,b&page=2", "fields=a,b&page=3");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'@odata.nextLink':'%s'",
                "'done':false,'nextRecordsUrl':'%s'",
                "'_links':{'next':{'href':'%s'}}",
                "'links':[{'rel':'self','href':'/'},{'rel':'next','href':'%s'}]"
            })
    void aNextUrlIsFoundByItsNameButFollowedOnlyWhenAskedFor(String next) {
        api.answers(call -> {
            int skip = call.number("$skip", 0);
            String link = skip < 20 ? next.formatted("/v1/items?$filter=a eq 1&$skip=" + (skip + 10)) + "," : "";
            call.reply("{%s'value':%s}", link, records(skip, 10, 25));
        });
        assertThat(fails(1)).contains("has more pages", "--paging next-url");
        assertNothingLanded();
        sync("--paging", "next-url").exits(0);
        assertLanded(25);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'has_more':true",
                "'total':11",
                "'meta':{'next_cursor':'x'}",
                "'nextPageToken':'x'",
                "'total_pages':2",
                "'cursor':'x'",
                "'per_page':10",
                "'last':false",
                "'total':{'value':11}"
            })
    void aReplyThatHasMorePagesDoesNotLandAloneUnlessThatIsAskedFor(String sign) {
        api.answers(call -> call.reply("{'items':%s,%s}", records(0, 10, 10), sign));
        assertThat(fails(1)).contains("--paging");
        assertNothingLanded();
        sync("--paging", "none").exits(0);
        assertLanded(10);
    }

    @Test
    void aCursorMayBeTheLastRecordsId() {
        api.answers(call -> {
            int after = call.number("starting_after", 0);
            call.reply(
                    "{'object':'list','data':%s,'has_more':%s}",
                    records(after, call.number("limit", 10), 95), after + 40 < 95);
        });
        sync(
                        "--paging",
                        "cursor",
                        "--page-param",
                        "starting_after",
                        "--next-path",
                        "$.data[-1].id",
                        "--page-size",
                        "40")
                .exits(0);
        assertLanded(95);
        assertThat(api.parameters("starting_after")).containsExactly("", "40", "80");
    }

    @Test
    void aCursorLeadsThroughEmptyPagesAndIsSentAsItCame() {
        api.answers(call -> {
            switch (call.parameter("cursor")) {
                case "" -> call.reply("{'items':%s,'response_metadata':{'next_cursor':'a+b/c=&d'}}", records(0, 2, 4));
                case "a+b/c=&d" -> call.reply("{'response_metadata':{'next_cursor':'z'}}");
                default -> call.reply("{'items':%s,'response_metadata':{'next_cursor':''}}", records(2, 2, 4));
            }
        });
        sync("--paging", "cursor").exits(0);
        assertLanded(4);
    }

    @Test
    void pagingParametersGoIntoAJsonBodyWhoseOtherValuesStayAsTheyAre() {
        api.answers(call -> {
            int size = call.json().path("query").path("size").intValue();
            call.reply(
                    "{'code':0,'msg':'ok','data':{'total':25,'list':%s}}",
                    records((call.json().path("pageNo").intValue() - 1) * size, size, 25));
        });
        sync(
                        "--body",
                        "{\"least\":0.10,\"query\":{\"q\":\"é\"}}",
                        "--paging",
                        "page",
                        "--page-param",
                        "pageNo",
                        "--limit-param",
                        "$.query.size",
                        "--page-size",
                        "10",
                        "--no-recheck")
                .exits(0);
        assertLanded(25);
        assertThat(api.calls).hasSize(3).allSatisfy(call -> {
            assertThat(call.exchange().getRequestMethod()).isEqualTo("POST");
            assertThat(call.header("Content-Type")).isEqualTo("application/json");
            assertThat(call.body()).startsWith("{\"least\":0.10,\"query\":{\"q\":\"é\",\"size\":10}");
        });
    }

    @Test
    void aPostMayHaveItsPagingInTheQuery() {
        api.answers(call -> call.reply(records(call.number("offset", 0), 10, 25)));
        sync("--body", "{}", "--params-in", "query", "--paging", "offset").exits(0);
        assertLanded(25);
        assertThat(api.calls).extracting(FakeApi.Call::body).containsOnly("{}");
    }

    @ParameterizedTest
    @ValueSource(ints = {7, 100, 130})
    void aServerMayCapOrIgnoreTheLimit(int size) {
        api.answers(call -> call.reply(records(call.number("offset", 0), size, 200)));
        sync("--paging", "offset").exits(0);
        assertLanded(200);
        assertThat(api.parameters("limit")).containsOnly("100");
    }

    @ParameterizedTest
    @ValueSource(strings = {"'more':%s", "'other':%s"})
    void aLastPageThatIsRepeatedForAnyLaterOffsetLandsOnce(String flag) {
        api.answers(call -> {
            int offset = Math.min(call.number("offset", 0), 200);
            call.reply(
                    "{'offset':%s,'items':%s,%s}",
                    call.parameter("offset"), records(offset, 100, 250), flag.formatted(offset < 200));
        });
        sync("--paging", "offset").exits(0);
        assertLanded(250);
    }

    @Test
    void linksThatStopShortOfTheTotalAreAFailureThatKeepsTheTable() {
        api.answers(call -> call.reply("{'total':3,'items':%s}", records(0, 3, 3)));
        sync("--paging", "next-url").exits(0);
        api.answers(call -> call.reply(
                "{'total':250,'next':%s,'items':%s}",
                call.query().isEmpty() ? "'?from=100'" : "null", records(call.number("from", 0), 100, 250)));
        assertThat(fails(1, "--paging", "next-url")).contains("has 250 records, but its pages gave 200");
        assertLanded(3);
    }

    @Test
    void overlappingPagesDoNotMakeUpTheTotal() {
        api.answers(call ->
                call.reply("{'total':20,'items':%s}", records(Math.max(0, call.number("offset", 0) - 1), 10, 19)));
        assertThat(fails(1, "--paging", "offset", "--key", "id")).contains("its pages gave 19");
    }

    @Test
    void aServerThatIgnoresThePagingParameterIsAFailure() {
        api.answers(call -> call.reply(records(call.number("skip", 0), 20, 45)));
        assertThat(fails(1, "--paging", "offset")).contains("same page twice", "--page-param");
        sync("--paging", "offset", "--page-param", "skip").exits(0);
        assertLanded(45);
    }

    @Test
    void linksThatGoInACircleOrOnForEverAreAFailure() {
        api.answers(call -> call.with("Link", "<?page=" + (call.number("page", 0) + 1) % 3 + ">; rel=next")
                .reply(records(call.number("page", 0) * 3, 3, 99)));
        assertThat(fails(1)).contains("in a circle");
        api.answers(call -> call.reply(records(call.number("offset", 0), 3, 9999)));
        assertThat(fails(1, "--paging", "offset", "--max-pages", "5")).contains("goes on after 5 pages");
        api.answers(call -> call.reply("{'items':[],'next_cursor':'c%d'}", api.calls.size()));
        assertThat(fails(1, "--paging", "cursor")).contains("empty pages in a row");
        assertNothingLanded();
    }

    @Test
    void aFirstPageOfZeroIsNeverSkipped() {
        api.answers(call -> call.reply(records(call.number("page", 0) * 10, 10, 25)));
        assertThat(fails(1, "--paging", "page")).contains("--first-page 0");
        sync("--paging", "page", "--first-page", "0").exits(0);
        assertLanded(25);
        api.answers(call -> call.with("X-Total-Count", "28").reply(records(call.number("page", 0) * 10, 10, 28)));
        sync("--paging", "page").exits(0);
        assertLanded(28);
    }

    @Test
    void notFoundEndsTheListOnlyAfterAShortPage() {
        for (int total : List.of(25, 30)) {
            api.answers(call -> {
                int page = call.number("page", 1);
                call.reply(page < 1 ? 500 : page > 3 ? 404 : 200, records(page * 10 - 10, 10, total));
            });
            sync("--paging", "page", "--page-size", "10").exits(total == 25 ? 0 : 1);
            assertLanded(25);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"{'code':500,'msg':'busy','data':null}", "{'message':'slow down'}", "", "Busy"})
    void aLaterPageThatIsNoPageIsNotTakenForTheEnd(String reply) {
        api.answers(call -> call.reply(
                call.number("offset", 0) == 0 ? "{'code':0,'msg':'','data':" + records(0, 100, 100) + "}" : reply));
        sync("--paging", "offset").exits(1);
        assertNothingLanded();
    }

    @ParameterizedTest
    @ValueSource(strings = {"cursor", "page"})
    void aFirstPageThatComesTwiceAndPointsOnIsNotTheWholeList(String paging) {
        api.answers(call -> call.reply("{'items':%s,'nextPageToken':'x'}", records(0, 7, 7)));

        assertThat(fails(1, "--paging", paging)).contains("same page twice", "--page-param");
    }

    @Test
    void aCountOfThePagesOwnRecordsIsNoTotal() {
        api.answers(call -> call.reply("{'count':10,'items':%s}", records(call.number("page", 0) * 10, 10, 20)));
        assertThat(fails(1, "--paging", "page")).contains("--first-page 0");
        assertThat(fails(1, "--paging", "offset")).contains("same page twice");

        api.answers(call -> call.reply(
                call.number("offset", 0) < 20 ? 200 : 400,
                "{'count':10,'items':" + records(call.number("offset", 0), 10, 99) + "}"));
        assertThat(fails(1, "--paging", "offset")).contains("HTTP 400");
    }

    @Test
    void neitherARefusalNorAnEmptyPageEndsAListThatPromisedMore() {
        api.answers(call -> call.reply(
                call.number("page", 1) == 1 ? 200 : 400, "{'has_more':true,'items':" + records(0, 3, 3) + "}"));
        assertThat(fails(1, "--paging", "page")).contains("HTTP 400");

        List<String> pages = List.of("[]", records(0, 2, 4), "[]", records(2, 2, 4), "[]");
        api.answers(call -> call.reply("{'total_pages':3,'items':%s}", pages.get(call.number("page", 1))));
        sync("--paging", "page").exits(0);
        assertLanded(4);
    }

    @Test
    void pagesThatOverlapNeverDoubleARecord() {
        api.answers(call -> call.reply(records(Math.max(0, call.number("offset", 0) - 1), 10, 25)));

        assertThat(fails(1, "--paging", "offset")).contains("1 record on two pages", "--key");
        sync("--paging", "offset", "--key", "id", "--mode", "upsert").exits(0);
        assertLanded(25);
    }

    @Test
    void aListMayHoldRecordsThatAreAlike() {
        List<String> pages = List.of("[]", "[{'n':1},{'n':1}]", "[{'n':1},{'n':2}]", "[]");
        api.answers(call -> call.reply("{'total':4,'items':%s}", pages.get(call.number("page", 1))));

        assertThat(sync("--paging", "page", "--json").exits(0).counts()).containsExactly(4L, 4L, 0L);
    }

    @Test
    void aContinuationHeaderIsNotPassedOver() {
        api.answers(call -> call.with("x-ms-continuationtoken", "abc").reply("{'value':%s}", records(0, 10, 25)));

        assertThat(fails(1)).contains("has more pages", "header:X-Ms-ContinuationToken");
        assertNothingLanded();
    }
}
