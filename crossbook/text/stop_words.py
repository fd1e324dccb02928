"""Function words. A language without a list does without: words that occur everywhere get little weight anyway."""

_LISTS = {
    "en": """a about after again all also am an and any are as at be because been before being both but by can could
        d did do does doing don during each few for from further had has have having he her here him his how however
        i if in into is it its itself just let ll m may me might more most much must my no nor not now of on once only
        or other our own re s same shall she should since so some such than that the their them themselves then there
        therefore these they this those though through thus to too until upon us ve very was we were what when where
        whether which while who whom whose why will with would you your""",
    "de": """aber alle allem allen aller alles als also am an andere anderen auch auf aus bei beim bereits bis bzw da
        dabei dafür daher damit dann darauf das dass dazu dem den denen denn der deren des dessen die dies diese
        diesem diesen dieser dieses doch dort du durch ein eine einem einen einer eines er es etwa etwas für gibt habe
        haben hat hatte hier ich ihm ihn ihnen ihr ihre ihrem ihren ihrer im immer in ins ist ja je jede jedem jeden
        jeder jedes jedoch jetzt kann kein keine können könnte man mehr mich mir mit muss müssen nach nicht noch nun
        nur ob oder s schon sehr sei seien sein seine seiner sich sie sind so soll sollen sollte sollten sondern sowie
        um und uns unser unsere unserem unseren unserer unter vom von vor war waren was weil welche welchem welchen
        welcher welches wenn werde werden wie wieder wir wird wo wurde wurden wäre würde zu zum zur über""",
    "fr": """a afin ainsi alors au aucun aucune aussi autre autres aux avec avez avoir avons c car ce ceci cela celle
        celles celui ces cet cette ceux chaque comme d dans de des donc dont du elle elles en encore est et eux faut
        ici il ils j je l la laquelle le lequel les leur leurs lorsqu lorsque lui m mais me même n ne ni nos notre nous
        on ont ou où par parce pas peut peuvent plus pour pouvons puis puisque qu quand que quel quelle quelles quels
        qui s sa se sera ses si soient soit sommes son sont sur tous tout toute toutes très un une vos votre vous y
        à étaient était étant été être""",
    "es": """a al algo algunas algunos ante aquí así cada como con cual cuando cuál cómo de del desde donde e el ella
        ellas ellos en entonces era es esa ese eso esta estas este esto estos está están fue ha han hasta hay la las le
        les lo los me mi mismo muy más ni no nos nuestra nuestro o otra otras otro otros para pero podemos por porque
        puede pueden que qué se sea ser si sobre son su sus también tiene tienen toda todas todo todos u un una unas
        unos usted y ya él""",
    "it": """a abbiamo ad agli ai al alla alle allo anche che chi ci ciò come con cui d da dai dal dall dalla dalle
        degli dei del dell della delle dello di dove e ed era essere gli ha hanno i il in l la le lo loro ma molto ne
        negli nei nel nell nella nelle noi non o ogni per perché più possiamo può quale quando quella quelle quello
        questa queste questi questo quindi se si sia sono su sua sue sui sul sulla suo tutte tutti un una uno è""",
    "pt": """a ao aos as cada com como da das de do dos e ela elas ele eles em então era essa esse esta estas este
        estes está foi há isso isto já mais mas mesmo muito na nas nem no nos nossa nosso num numa não nós o onde os ou
        para pela pelas pelo pelos pode podemos por porque qual quando que se seja ser seu seus sobre sua suas são
        também tem todas todos têm um uma à às é""",
    "nl": """aan al alle als bij daar dan dat de deze die dit door dus een elk elke en er geen had hebben heeft het
        hier hij hoe hun ik in is je kan kunnen maar meer men met moet naar niet nog nu of om omdat ons onze ook op
        over s te toch tot u uit van veel voor waar waren was wat we wel welke werd wij worden wordt zal ze zich zij
        zijn zo zoals zou""",
    "sv": """alla att av blir de dem den denna dessa det detta du där efter eller en ett från för har hur här i inte
        jag kan man med men mot nu när och också om på sig sin ska som så till under var vi vid vilket än är över""",
    "da": """af alle at blev bliver da de dem den denne der det dette disse du efter eller en end er et for fra har
        her hvis hvor i ikke jeg kan man med men når og også om på sig sin skal som så til var ved vi vil være""",
    "no": """alle at av ble blir da de dem den denne der det dette disse du eller en enn er et etter for fra har her
        hvis hvor i ikke jeg kan man med men når og også om på seg sin skal som så til var ved vi vil være å""",
    "pl": """a aby ale bardzo być co czy dla do gdy gdzie i ich jak jako jego jej jest jeśli już która które który
        których lub ma może można na nie o od oraz po przez przy się są ta tak także te tego tej ten to tych tylko tym
        w we więc z za ze że""",
    "cs": """a aby ale by byl byla být co do i jak jako je jeho jejich jen jsme jsou již k kde když která které který
        má může na nebo než o od po pokud pro při s se si tak také tato tedy ten tento to toto u v ve z za ze že""",
    "ru": """а был была были было быть бы в во вот все всех вы где да для до его ее если есть еще же за и из или их к
        как когда которая которые который которых ли может можно мы на нас не нет но о об он она они от по при с со так
        также то того только тот у уже чем что чтобы эта эти этих это этого этой этом этот является""",
    "uk": """а або але був була були було бути в вже все від він вона вони де для до є же з за зі й його коли може
        можна ми на не по при про та так також те то тільки у це цей цього ця ці чи що щоб як яка який які якщо і із
        їх її""",
    "tr": """ama ancak bir biz bu bunu bunun da daha de değil en gibi hem her ile ise için kadar ki mi ne o olan
        olarak olduğu olur sonra ve veya ya çok şu""",
    "fi": """ei että he hän ja jo joka jos jotka kanssa koska kuin kun me mikä mutta myös ne niin nyt nämä ole oli
        olla on ovat se sekä sen siis sitä tai tämä tämän vain voi voidaan""",
    "hu": """a akkor ami amely az azt be csak de egy el ez ezt ha hogy is kell ki lehet meg mint minden már még nem
        pedig vagy van volt és így úgy""",
    "el": """ένα ένας αν από αυτά αυτή αυτό για δεν είναι η θα και με μια να ο οι που σε στα στη στην στο στον τα τη
        την της τις το τον του τους των ως ή όπως ότι""",
    "id": """ada adalah akan atau bahwa dalam dan dapat dari dengan di ini itu jika juga karena ke kita maka oleh
        pada sebagai suatu tersebut tidak untuk yang""",
    "ar": "أن أو أي إذا إلى إن التي الذي ثم ذلك على عن عند في قد كان كانت كل كما لا ما مع من هذا هذه هو هي و يكون يمكن",
    "hi": "इस इसे उस एक और कर का कि की के को जब जा जो तो था थे नहीं ने पर भी में यदि यह या ये लिए वह से हम ही है हैं हो",
}
ELIDED = {"en": "dms", "fr": "cdjlmns", "it": "dl", "de": "s", "nl": "s"}
"""The letters that are in the lists only as what an apostrophe leaves of a word."""


def stop_words(language: str) -> list[str]:
    return _LISTS.get(language, "").split()
