"""Country names, and reading a `--location` such as "Austin, Texas, United States"."""

from ..messages import Message, Option
from ..models.responses import Notice
from ..models.service import ProviderQuery

# Their short English names, in lower case.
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
# Other two-letter endings are ambiguous: "CA" may be California or Canada.
_ABBREVIATIONS = {"us": "us", "usa": "us", "uk": "gb"}


def country_names() -> dict[str, str]:
    """Lower-case English names by ISO code."""
    return {entry[:2]: entry[3:] for entry in _COUNTRIES.split(",")}


def location_parts(query: ProviderQuery) -> list[str]:
    """The location's comma-separated names, from the smallest place to the largest."""
    parts = (" ".join(part.split()) for part in (query.location or "").split(","))
    return [part for part in parts if part]


def location_country(query: ProviderQuery) -> str | None:
    """The ISO code of the country that the location ends with."""
    if not (parts := location_parts(query)):
        return None
    codes = {name: code for code, name in country_names().items()} | _ABBREVIATIONS
    return codes.get(parts[-1].lower())


def google_location(query: ProviderQuery) -> str | None:
    """The location in Google's canonical form, which has no space after a comma."""
    return ",".join(location_parts(query)) or None


def missing_country_notices(provider: str, query: ProviderQuery) -> list[Notice]:
    """Warn that a location with no known country is combined with the provider's default one."""
    if not query.location or query.country or location_country(query):
        return []
    message = Message(
        Option("location"),
        f" names no country that wsearch knows, so {provider} may rank for the US. Add ",
        Option("country"),
        " if the place is elsewhere.",
    )
    return [Notice("location", message)]
