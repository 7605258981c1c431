"""What the person is asked to write, and how."""

from typing import NamedTuple


class Language(NamedTuple):
    code: str
    words: str  # Between them they have its accented letters.


LANGUAGES = {
    "English": Language("en", ""),
    "Catalan": Language("ca", "demà cafè bé aquí però cançó algú països pingüí"),
    "Croatian": Language("hr", "čaj kuća život škola rođak"),
    "Czech": Language("cs", "máma léto bílý móda úsměv dům čas řeka škola žena kůň teď chuť"),
    "Danish": Language("da", "kære søde år"),
    "Dutch": Language("nl", "café ideeën ruïne hè"),
    "Estonian": Language("et", "päev öö süda sõber"),
    "Finnish": Language("fi", "hyvää yötä"),
    "French": Language("fr", "été mère voilà où fête gâteau île bientôt sûr Noël maïs garçon cœur"),
    "German": Language("de", "Bär schön Grüße"),
    "Hungarian": Language("hu", "drága édes szív jó öröm idő út ünnep gyűrű"),
    "Icelandic": Language("is", "ást ég líf jól hús nýr kær gjöf það"),
    "Irish": Language("ga", "grá féin croí mór cúpla"),
    "Italian": Language("it", "città caffè perché così però più"),
    "Latvian": Language("lv", "māte tēvs mīlu jūra četri šeit žogs ģimene kaķis ļoti ziņa"),
    "Lithuanian": Language("lt", "ačiū ąžuolas tęsti tėtis į namų širdis"),
    "Norwegian": Language("nb", "kjære søte år"),
    "Polish": Language("pl", "są cześć dziękuję miły dzień córka źle życie"),
    "Portuguese": Language("pt", "mãe lições olá café país avó saúde você avô ânimo à"),
    "Romanian": Language("ro", "dragă român în și viață"),
    "Slovak": Language("sk", "láska dobré milý prosím móda úsmev päť môj čas škola žena deň ľudia ďalej"),
    "Slovene": Language("sl", "čas šola žena"),
    "Spanish": Language("es", "mamá café aquí adiós tú niño pingüino"),
    "Swedish": Language("sv", "kära söta år"),
    "Turkish": Language("tr", "çok sağ kız göz aşk gül İzmir"),  # noqa: RUF001
    "Vietnamese": Language("vi", "bà má hỏi mãi mẹ ăn cô đi mơ thư"),
    "Welsh": Language("cy", "tân tŷ dŵr môr"),
}

# For each letter in turn: a word, or for a capital, one and then a second.
SMALL_LETTERS = (
    "again bright cake dear ever family good home kind joy thank love "
    "warm soon two happy quite friend sweet today much very wish six you dozen"
)
CAPITALS = (
    "April/Anna Best/Ben Christmas/Clare Dear/Dad Easter/Emma Friday/France Good/Grace Happy/Helen Italy/India "
    "June/Jack Kind/Kate Love/Lane Mum/March November/North October/Olive Please/Park Queen/Quite Road/Rose "
    "Sunday/Street Thank/Tom Uncle/Until Very/Victor With/Wales Xmas/Xavier Yours/York Zoe/Zebra"
)
DATES_AND_ADDRESSES = ("27 March 1958", "304 Park Road, Flat 16", "30 June 1964", "Room 728, 59 High Street")
COMMON_SIGNS, RARE_SIGNS = ".,!?'-&", '():;"/@+%'
WITH_SIGNS = (
    "Well, it's good to hear.",
    "Tea & cake? Yes please!",
    "a well-earned rest",
    "Note: come early (if you can)",
    'She said "yes"; we smiled',
    "rain and/or sun",
    "me@home",
    "two + two, 100%",
)

MONEY = "£€$"
DOODLES = {"♡": "heart", "☺": "smiling face", "☆": "star", "✿": "flower"}
SIGN_NAMES = {".": "full stop", ",": "comma", "'": "apostrophe", "-": "hyphen", '"': "quotation mark"}

# The names of kept phrases.
SIGN_OFF, OWN_NAME, SIGNATURE, KISSES, OWN_DOODLE = "My sign-off", "My name", "Signature", "Kisses", "My doodle"
GREETINGS = ("I love you", "With love", "Happy birthday", "Thank you", "Thinking of you")
# What to write, and a word about it.
PHRASES = {
    SIGN_OFF: ("Sign off as you do to those you love", "Such as “Love you, Gran”. It is kept just as you write it."),
    OWN_NAME: ("Write your first name, as on a card", "It is kept just as you write it."),
    SIGNATURE: (
        "Write your signature",
        "It is placed only when someone picks it. Anyone with your backup could, so skip it if you would rather.",
    ),
    KISSES: ("Put your kisses, as under your name", "However many you usually give."),
    OWN_DOODLE: ("Draw any little thing that you add to cards", "If there is none, skip this one."),
}
KEPT_WHOLE = "In these words, or in the ones that you would use. It is kept just as you write it."
ALONE = "Just once, on the line, at your usual size. The faint line is the height of a small x."
ABOUT_LINES = {
    "Small letters": "Copy these words in your everyday writing. They need not be neat.",
    "Accents": "Copy these words. They show how you make your accents.",
    "Family names": "Copy these names as you would write them in a card.",
    "Capitals": "Copy these words. They show how your capitals lead into a word.",
    "Digits": "Copy this. It shows how you write the numbers in a date or an address.",
    "Signs": "Copy this, with its punctuation.",
}
SHEET_MESSAGE = "This is my handwriting. I have kept it safe, so that I can go on writing to you."
