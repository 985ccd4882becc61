<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE export [
  <!ENTITY first "Marlene">
  <!ENTITY owner "&first; Okonkwo">
  <!ENTITY firm "the shop">
]>
<?audit by="Tobias Wendlandt"?>
<export xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" count="2">
  <!-- checked by Tobias Wendlandt -->
  <customer id="K-48213" surname="Quistorp">
    <Nachname>Sommer</Nachname>
    <email>m.okonkwo&#64;posteo.de</email>
    <phone><value>030 901820</value></phone>
    <field name="lastName">Winterhalt</field>
    <note>Please ask &owner; at &firm;.</note>
    <html><![CDATA[<p>Dear Marlene <b>Okonkwo</b></p>]]></html>
    <escaped>&lt;p&gt;Dear Tobias &lt;b&gt;Wendlandt&lt;/b&gt;&lt;/p&gt;</escaped>
    <json>{"apellido": "Zubizarreta"}</json>
    <blob>V3JpdGUgdG8gZC5saW5rQHBvc3Rlby5kZQ==</blob>
  </customer>
  <product><name>Garden Chair</name><price>129.90</price></product>
  <dict><key>Cognome</key><string>Scognamiglio</string></dict>
  <para>Thanks to <emphasis>Tob</emphasis>ias Wendlandt for this.</para>
</export>
