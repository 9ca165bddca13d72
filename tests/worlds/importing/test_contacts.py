"""Address books with other headings and odd lines. All were made up for these tests."""

import pytest


def contacts(world):
    return [person[:2] for person in world.spec.cast.world.people.values()][1:]


@pytest.mark.parametrize(
    "table",
    [
        "Name,Surname,E-Mail\nAna,Ruiz,{}",
        "Name,Last name,Email\nAna Ruiz,Ruiz,{}",
        "Name;Vorname;E-Mail-Adresse (geschäftlich)\nRuiz;Ana;{}",
        "Nombre,Apellido,Correo electrónico\nAna,Ruiz,{}",
        "Nombre,Correo\nAna Ruiz,{}",
        "Nom;Prénom;Courriel\nRuiz;Ana;{}",
        "Cognome,Nome,Indirizzo e-mail\nRuiz,Ana,{}",
        "Voornaam,Achternaam,E-mailadres\nAna,Ruiz,{}",
        "Фамилия,Имя,Электронная почта\nRuiz,Ana,{}",
        "氏名,メールアドレス\nAna Ruiz,{}",
        "Our email list\n\nfirstName,last_name,Email Type,emailAddress\nAna,Ruiz,SMTP,{}",
    ],
)
def test_the_headings_of_a_table(table, imported, capsys):
    assert contacts(imported({"a.csv": table.format("ana@acme.example")})) == [("Ana Ruiz", "ana@acme.example")]
    assert "Skipped: nothing" in capsys.readouterr().out


@pytest.mark.parametrize(("first", "named"), [("Enw", '"Enw", "Cyfenw"'), ("Name", '"Cyfenw"')])
def test_columns_that_may_hold_the_missing_names_are_named(first, named, imported, capsys):
    imported({"a.csv": f"{first},Cyfenw,Email\nAna,Ruiz,ana@acme.example"})
    assert f"were not read: {named}." in capsys.readouterr().out


@pytest.mark.parametrize("line_end", ["\n", "\r", "\r\n", "\r\r\n"])
@pytest.mark.parametrize("odd", ["PROFILE:vcard", "PHOTO;ENCODING=b:abc", "no colon here", "BDAY;VALUE=date:never"])
def test_a_card_with_an_odd_line(odd, line_end, imported, capfd, caplog):
    lines = [
        "BEGIN:VCARD",
        "VERSION:3.0",
        odd,
        "FN:Ruiz, A",
        " na",
        "EMAIL;TYPE=work:ana@ac",
        "\tme.example",
        "END:VCARD",
    ]
    assert contacts(imported({"a.vcf": line_end.join(lines)})) == [("Ana Ruiz", "ana@acme.example")]
    assert (capfd.readouterr().err, caplog.text) == ("", "")
