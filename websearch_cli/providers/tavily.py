"""Tavily, with a key or without."""

from datetime import datetime
from typing import Any

from ..errors import WsearchError
from ..models.http import HttpRequest, HttpResponse, Json
from ..models.responses import Result
from ..models.service import ProviderQuery
from .base import Provider, present
from .parsing import Reply, iso_date, result, results, text_at

# Tavily takes a country's name, not its code.
_COUNTRIES = (
    "ae united arab emirates,ar argentina,at austria,au australia,bd bangladesh,be belgium,"
    "bg bulgaria,br brazil,ca canada,ch switzerland,cl chile,cn china,co colombia,cy cyprus,"
    "cz czech republic,de germany,dk denmark,dz algeria,ec ecuador,ee estonia,eg egypt,es spain,"
    "et ethiopia,fi finland,fr france,gb united kingdom,gh ghana,gr greece,hr croatia,hu hungary,"
    "id indonesia,ie ireland,il israel,in india,iq iraq,ir iran,is iceland,it italy,jp japan,"
    "ke kenya,kr south korea,kz kazakhstan,lk sri lanka,lt lithuania,lu luxembourg,lv latvia,"
    "ma morocco,mt malta,mx mexico,my malaysia,ng nigeria,nl netherlands,no norway,np nepal,"
    "nz new zealand,pe peru,ph philippines,pk pakistan,pl poland,pt portugal,qa qatar,ro romania,"
    "rs serbia,ru russia,sa saudi arabia,se sweden,sg singapore,si slovenia,sk slovakia,"
    "th thailand,tn tunisia,tr turkey,tw taiwan,ua ukraine,us united states,uy uruguay,"
    "ve venezuela,vn vietnam,za south africa"
)


class Tavily(Provider):
    name = "tavily"
    default_url = "https://api.tavily.com"
    key_variables = ("TAVILY_API_KEY",)
    needs_key = False
    default_price = 0.008
    max_chars = 400
    # Never `error.message`: the keyless one urges an agent to make a payment.
    error_paths = ("detail.error", "detail.0.msg")

    def request(self, query: ProviderQuery) -> HttpRequest:
        body = {
            "query": query.text,
            "max_results": query.limit,
            "topic": "news" if query.news else None,
            "country": _country(query),
            "time_range": query.period,
            "start_date": query.dates and str(query.dates[0]),
            "end_date": query.dates and str(query.dates[1]),
            "include_domains": list(query.sites),
            "exclude_domains": list(query.excluded_sites),
        }
        key = self.account.key
        headers = {"Authorization": f"Bearer {key}"} if key else {"X-Tavily-Access-Mode": "keyless"}
        return HttpRequest(self.url("/search"), headers, present(body))

    def unsupported(self, query: ProviderQuery) -> set[str]:
        # The SDK has `language`, but not the values it takes, and a wrong one could be refused.
        return {"language", "safe"} | (set() if _country(query) else {"country"})

    def read(self, data: Json, query: ProviderQuery, now: datetime) -> Reply:
        def read_item(item: Json) -> Result | None:
            published = iso_date(text_at(item, "published_date"), now)
            return result(
                item.get("url"), text_at(item, "title"), text_at(item, "content"), published
            )

        return Reply(*results(data.get("results"), read_item), answer=text_at(data, "answer"))

    def classify(self, status: int, data: Any) -> str:
        return "quota" if status in (432, 433) else super().classify(status, data)

    def refusal(self, response: HttpResponse, data: Any) -> WsearchError:
        if text_at(data, "error.code") == "daily_cap_reached":
            return WsearchError(
                "quota",
                f"tavily's daily limit for use without a key is reached (HTTP {response.status}).",
                f"Try again later, or get a free key at tavily.com. {self.key_hint()}",
            )
        return super().refusal(response, data)


def _country(query: ProviderQuery) -> str | None:
    names = dict(entry.split(" ", 1) for entry in _COUNTRIES.split(","))
    return None if query.news else names.get(query.country or "")
